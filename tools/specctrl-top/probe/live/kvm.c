// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/kvm.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "lib/fail.h"
#include "lib/text.h"
#include "probe/live/kvm_sampler.h"
#include "probe/live/refusal.h"
#include "probe/modalias.h"

/* The sampler pins kvm.ko, so it goes after the guests; but attaching interrupts every CPU. */
#define LINGER_NS (3 * NSEC_PER_SEC)

/* The same for a KVM that is built in, where a guest at rest looks like none. */
#define BLIND_LINGER_NS (600 * NSEC_PER_SEC)

struct kvm {
	struct root *root;
	enum answer has_legacy_ibrs;
	uint64_t guest_ticks;
	uint64_t wanted_until_ns;
	bool has_sampled;

	struct kvm_sampler *sampler;
	struct source_status status; /* a hint means that it failed, for as long as it is wanted */
};

/* The mode does not tell: a host with eIBRS may have been booted with retpolines. */
static enum answer has_legacy_ibrs(struct root *root)
{
	struct modalias cpu;

	return modalias_read(&cpu, root) ? answer(cpu.spec_ctrl && !cpu.eibrs) : UNKNOWN;
}

struct kvm *kvm_start(struct root *root)
{
	struct kvm *kvm = must_calloc(1, sizeof(*kvm));

	kvm->root = root;
	kvm->has_legacy_ibrs = has_legacy_ibrs(root);
	return kvm;
}

void kvm_stop(struct kvm *kvm)
{
	kvm_sampler_stop(kvm->sampler);
	free(kvm);
}

static const char *module_name(const struct machine *machine)
{
	return machine->amd ? "kvm_amd" : "kvm_intel";
}

static bool exists(struct root *root, const char *folder, const char *name)
{
	int fd = root_open_file(root, "%s/%s", folder, name);

	return fd >= 0 && !close(fd);
}

/* Each guest holds the vendor's module, which our own hold on kvm.ko does not count towards. */
static enum answer module_is_held(struct root *root, const char *module)
{
	const char *state = root_read(root, "sys/module/%s/initstate", module);
	uint64_t holders;

	/* A module holds itself while it loads. */
	if (state && !text_is(state, "live"))
		return NO;
	if (state && text_to_u64(root_read(root, "sys/module/%s/refcnt", module), 10, &holders))
		return answer(holders);
	return exists(root, "sys/module", module) ? UNKNOWN : NO;
}

static bool is_wanted(struct kvm *kvm, const struct sample *sample)
{
	enum answer held = module_is_held(kvm->root, module_name(&sample->machine));
	uint64_t ticks = 0;
	bool ran;

	for_each_cpu(cpu, &sample->machine.online)
		ticks += sample->cpus[cpu].guest_ticks;
	/* The first sample's ticks may be those of guests long gone. */
	ran = ticks > kvm->guest_ticks && (kvm->has_sampled || held == UNKNOWN);
	kvm->guest_ticks = ticks;
	kvm->has_sampled = true;

	if (held == YES || ran)
		kvm->wanted_until_ns = sample->time_ns +
				       (held == UNKNOWN ? BLIND_LINGER_NS : LINGER_NS);
	return sample->time_ns < kvm->wanted_until_ns;
}

static void explain_failure(struct kvm *kvm, const char *module, int err)
{
	struct source_status *status = &kvm->status;
	bool built_in = module_is_held(kvm->root, module) == UNKNOWN;

	text_set(status->hint, "KVM guests are running, and their IBRS cannot be sampled:");
	if (!exists(kvm->root, "sys/kernel/btf", built_in ? "vmlinux" : module))
		text_add(status->hint, " ",
			 "%s has no BTF, which takes CONFIG_DEBUG_INFO_BTF_MODULES.", module);
	else
		text_add(status->hint, " ", "%s.", refusal_text(-err));
}

static void attach(struct kvm *kvm, const struct sample *sample)
{
	const char *module = module_name(&sample->machine);
	int err;

	kvm->sampler = kvm_sampler_start(kvm->root, sample);
	err = errno;
	kvm->status.on = kvm->sampler;
	/* If KVM has been unloaded meanwhile, its next guest deserves another try. */
	if (!kvm->sampler && exists(kvm->root, "sys/module", module))
		explain_failure(kvm, module, err);
	else if (!kvm->sampler)
		kvm->wanted_until_ns = 0;
}

void kvm_sample(struct kvm *kvm, struct sample *sample)
{
	if (!is_wanted(kvm, sample)) {
		kvm_sampler_stop(kvm->sampler);
		kvm->sampler = NULL;
		kvm->status = (struct source_status){};
	} else if (!kvm->sampler && !*kvm->status.hint) {
		attach(kvm, sample);
	}

	sample->has_legacy_ibrs = kvm->has_legacy_ibrs;
	sample->sources[SOURCE_KVM] = kvm->status;
	if (kvm->sampler)
		kvm_sampler_read(kvm->sampler, sample);
}
