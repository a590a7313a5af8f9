// SPDX-License-Identifier: GPL-2.0-only
/*
 * kvmguest SPEC_CTRL spin|halt|saved|brief: a KVM guest of one vCPU, number 1, that runs until
 * killed. It writes SPEC_CTRL, then spins, or halts and is woken often enough for KVM to poll. With
 * "saved" it spins, and the value is put in KVM's saved state, as when a guest has migrated. With
 * "brief" it holds the value only around each exit, as a guest's kernel does, and else 0.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "number.h"

#define MSR_SPEC_CTRL 0x48
#define VCPU_ID	      1
#define CODE_ADDRESS  0x1000
#define PAGE	      4096
#define CPUID_LEAVES  256
#define WAKE_US	      20000

#define must_ioctl(fd, request, argument) checked(ioctl(fd, request, argument), #request)

/* In real mode: wrmsr; out %al, $0x80; and a loop. */
static const unsigned char spin[] = { 0x0f, 0x30, 0xe6, 0x80, 0xeb, 0xfe };
static const unsigned char halt[] = { 0x0f, 0x30, 0xe6, 0x80, 0xf4, 0xeb, 0xfd };
static const unsigned char brief[] = {
	0x0f, 0x30, 0xe6, 0x80, 0x89, 0xc6,		/* wrmsr; out; mov %ax, %si */
	0x66, 0x31, 0xc0, 0x66, 0x31, 0xd2,		/* 1: xor %eax, %eax; xor %edx, %edx */
	0x66, 0xb9, 0x48, 0x00, 0x00, 0x00, 0x0f, 0x30, /* mov $0x48, %ecx; wrmsr */
	0xb9, 0xff, 0xff, 0xe2, 0xfe,			/* mov $0xffff, %cx; loop . */
	0xb9, 0x48, 0x00, 0x89, 0xf0, 0x0f, 0x30,	/* mov $0x48, %cx; mov %si, %ax; wrmsr */
	0x0f, 0xa2, 0xeb, 0xe2,				/* cpuid; jmp 1b */
};
#define WRMSR_LENGTH 2

static int checked(int result, const char *what)
{
	if (result < 0)
		err(EX_OSERR, "%s", what);
	return result;
}

static int create_vm(int kvm, const unsigned char *code, size_t size)
{
	static unsigned char memory[PAGE] __attribute__((aligned(PAGE)));
	struct kvm_userspace_memory_region region = { .guest_phys_addr = CODE_ADDRESS,
						      .memory_size = PAGE,
						      .userspace_addr = (unsigned long)memory };
	int vm = must_ioctl(kvm, KVM_CREATE_VM, 0);

	memcpy(memory, code, size);
	must_ioctl(vm, KVM_SET_USER_MEMORY_REGION, &region);
	/* With this, a halt is the kernel's to handle. */
	must_ioctl(vm, KVM_CREATE_IRQCHIP, 0);
	must_ioctl(vm, KVM_SET_BOOT_CPU_ID, VCPU_ID);
	return vm;
}

static int create_vcpu(int kvm, int vm, long spec_ctrl, int saved)
{
	static union {
		struct kvm_cpuid2 cpuid;
		struct kvm_msrs msrs;
		char room[sizeof(struct kvm_cpuid2) +
			  CPUID_LEAVES * sizeof(struct kvm_cpuid_entry2)];
	} list;
	struct kvm_regs regs = { .rip = CODE_ADDRESS + (saved ? WRMSR_LENGTH : 0),
				 .rflags = 2,
				 .rax = spec_ctrl,
				 .rcx = MSR_SPEC_CTRL };
	int vcpu = must_ioctl(vm, KVM_CREATE_VCPU, VCPU_ID);
	struct kvm_sregs sregs;

	/* A guest may write the register only if its CPUID offers it. */
	list.cpuid.nent = CPUID_LEAVES;
	must_ioctl(kvm, KVM_GET_SUPPORTED_CPUID, &list);
	must_ioctl(vcpu, KVM_SET_CPUID2, &list);

	must_ioctl(vcpu, KVM_GET_SREGS, &sregs);
	sregs.cs.base = 0;
	sregs.cs.selector = 0;
	must_ioctl(vcpu, KVM_SET_SREGS, &sregs);
	must_ioctl(vcpu, KVM_SET_REGS, &regs);

	list.msrs.nmsrs = saved;
	list.msrs.entries[0] = (struct kvm_msr_entry){ .index = MSR_SPEC_CTRL, .data = spec_ctrl };
	if (must_ioctl(vcpu, KVM_SET_MSRS, &list) != saved)
		errx(EX_OSERR, "KVM refuses that value of SPEC_CTRL");
	return vcpu;
}

static void on_alarm(int number)
{
	(void)number;
}

static void wake_often(void)
{
	const struct itimerval often = { { 0, WAKE_US }, { 0, WAKE_US } };

	signal(SIGALRM, on_alarm);
	checked(setitimer(ITIMER_REAL, &often, NULL), "setitimer");
}

int main(int argc, char **argv)
{
	const char *action = argc == 3 ? argv[2] : "";
	int halts = !strcmp(action, "halt"), saved = !strcmp(action, "saved");
	int briefly = !strcmp(action, "brief");
	struct kvm_run *run;
	int kvm, vm, vcpu;
	long spec_ctrl;

	if (!halts && !saved && !briefly && strcmp(action, "spin") != 0)
		errx(EX_USAGE, "usage: kvmguest SPEC_CTRL spin|halt|saved|brief");
	spec_ctrl = whole_argument("SPEC_CTRL", argv[1], 0, 7);

	kvm = checked(open("/dev/kvm", O_RDWR), "/dev/kvm");
	if (briefly)
		vm = create_vm(kvm, brief, sizeof(brief));
	else if (halts)
		vm = create_vm(kvm, halt, sizeof(halt));
	else
		vm = create_vm(kvm, spin, sizeof(spin));
	vcpu = create_vcpu(kvm, vm, spec_ctrl, saved);
	run = mmap(NULL, sizeof(*run), PROT_READ, MAP_SHARED, vcpu, 0);
	if (run == MAP_FAILED)
		err(EX_OSERR, "cannot map the vCPU");

	/* The guest's one I/O exit says that it is past the write. */
	must_ioctl(vcpu, KVM_RUN, 0);
	if (run->exit_reason == KVM_EXIT_IO) {
		warnx("running");
		if (halts)
			wake_often();
		while (ioctl(vcpu, KVM_RUN, 0) < 0)
			if (errno != EINTR)
				err(EX_OSERR, "KVM_RUN");
	}
	errx(EX_SOFTWARE, "the guest stopped, with exit reason %u", run->exit_reason);
}
