# SPDX-License-Identifier: GPL-2.0-only
Name:           specctrl
Version:        0.2.0
Release:        1%{?dist}
Summary:        Shows when an idle SMT sibling holds IBRS and slows a core
License:        GPL-2.0-only
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64

BuildRequires:  bpftool clang gcc llvm make python3-docutils
BuildRequires:  pkgconfig(libbpf) >= 1.1
BuildRequires:  pkgconfig(json-c) >= 0.14
BuildRequires:  pkgconfig(libzstd) >= 1.4 pkgconfig(zlib)
BuildRequires:  pkgconfig(inih) pkgconfig(libarchive) pkgconfig(ncursesw) pkgconfig(smartcols)

%description
A tool and two kernel modules that find and end the slowdown that legacy IBRS
causes on an idle SMT sibling.

%package top
Summary:        Shows when an idle SMT sibling holds IBRS and slows a core
Requires:       libarchive.so.13()(64bit)

%description top
specctrl-top measures for how long each CPU ran beside a sibling that held
legacy IBRS, names the cause and lists the fixes. It needs no kernel module.
Its service for Prometheus is left disabled.

%package dkms
Summary:        Kernel modules that show SPEC_CTRL and clear IBRS in idle
BuildArch:      noarch
Requires:       dkms
Requires(post): dkms
Requires(preun): dkms

%description dkms
spec_ctrl_msrs shows each CPU's SPEC_CTRL register without interrupting it.
ibrs_off makes idle CPUs clear legacy IBRS in shallow idle states too. Neither
is loaded until you ask.

%prep
%setup -q

%build
%set_build_flags
%make_build all man

%install
%make_install dkms_install PREFIX=%{_prefix} DOCDIR=%{_docdir}/specctrl-top

# A kernel without its headers must not fail the installation: DKMS says what is missing.
%post dkms
dkms add -m %{name} -v %{version} --rpm_safe_upgrade || :
dkms install -m %{name} -v %{version} || :

%preun dkms
dkms remove -m %{name} -v %{version} --all --rpm_safe_upgrade || :

%files top
%license COPYING
%{_bindir}/specctrl-top
%{_mandir}/man8/specctrl-top.8*
%{_datadir}/bash-completion/
%{_datadir}/specctrl/
%{_prefix}/lib/systemd/system/specctrl-export.service
%{_docdir}/specctrl-top/

%files dkms
%license COPYING
/usr/src/%{name}-%{version}/
