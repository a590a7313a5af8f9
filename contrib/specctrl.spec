# SPDX-License-Identifier: GPL-2.0-only
Name:           specctrl
Version:        0.2.0
Release:        1%{?dist}
Summary:        Shows who slows a thread, from its SMT sibling or its own CPU
License:        GPL-2.0-only
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64

BuildRequires:  bpftool clang gcc llvm make python3-docutils
BuildRequires:  pkgconfig(libbpf) >= 1.1
BuildRequires:  pkgconfig(json-c) >= 0.14
BuildRequires:  pkgconfig(libzstd) >= 1.4 pkgconfig(zlib)
BuildRequires:  pkgconfig(inih) pkgconfig(libarchive) pkgconfig(ncursesw) pkgconfig(smartcols)

%description
A tool that finds the neighbours that slow a thread, and two kernel modules
for the legacy IBRS that an idle SMT sibling may hold.

%package top
Summary:        Shows who slows a thread, from its SMT sibling or its own CPU
Requires:       libarchive.so.13()(64bit)

%description top
specctrl-top names what ran beside a thread and what it waited behind, finds
siblings that idle with legacy IBRS on, and lists the fixes. It needs no kernel
module. Its service, for Prometheus and a flight recording, is left disabled.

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

# The running kernel may be none of those installed, as when an image is built. A kernel without
# its headers must not fail the installation: DKMS says what is missing.
%post dkms
dkms add -m %{name} -v %{version} --rpm_safe_upgrade || :
for modules in /lib/modules/*/kernel; do
	[ -d "$modules" ] || continue
	dkms install -m %{name} -v %{version} -k "$(basename "$(dirname "$modules")")" || :
done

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
