// SPDX-License-Identifier: GPL-2.0-only
#include "probe/live/kvm_layout.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

/* Returns the offset of the member at @path, such as "stat.irq_exits", in the type @id. */
static int offset_in(const struct btf *btf, int id, const char *path)
{
	const struct btf_type *type = id > 0 ? btf__type_by_id(btf, btf__resolve_type(btf, id)) :
					       NULL;
	size_t length = strcspn(path, ".");

	for (int i = 0; type && btf_is_composite(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = btf_members(type) + i;
		const char *name = btf__name_by_offset(btf, member->name_off);
		int inner = NO_FIELD;

		if (!*name)
			inner = offset_in(btf, (int)member->type, path);
		else if (strlen(name) == length && !strncmp(name, path, length))
			inner = path[length] ?
					offset_in(btf, (int)member->type, path + length + 1) :
					0;
		if (inner != NO_FIELD)
			return (int)btf_member_bit_offset(type, i) / CHAR_BIT + inner;
	}
	return NO_FIELD;
}

static int offset_of(const struct btf *btf, const char *structure, const char *path)
{
	return offset_in(btf, btf__find_by_name_kind(btf, structure, BTF_KIND_STRUCT), path);
}

/* KVM insists that each vendor's vCPU starts with its struct kvm_vcpu. */
bool kvm_layout_find(struct kvm_layout *layout, const struct btf *btf, bool is_svm)
{
	*layout = (struct kvm_layout){
		.vcpu_id = offset_of(btf, "kvm_vcpu", "vcpu_id"),
		.irq_exits = offset_of(btf, "kvm_vcpu", "stat.irq_exits"),
		.is_protected = offset_of(btf, "kvm_vcpu", "arch.guest_state_protected"),
		.spec_ctrl = offset_of(btf, is_svm ? "vcpu_svm" : "vcpu_vmx", "spec_ctrl"),
		.vmcb = is_svm ? offset_of(btf, "vcpu_svm", "vmcb") : NO_FIELD,
		.vmcb_spec_ctrl = is_svm ? offset_of(btf, "vmcb", "save.spec_ctrl") : NO_FIELD,
	};
	return layout->vcpu_id != NO_FIELD && layout->irq_exits != NO_FIELD &&
	       layout->spec_ctrl != NO_FIELD && (!is_svm || layout->vmcb != NO_FIELD);
}

/* A KVM that is built in has no BTF of its own. */
int kvm_layout_load(struct kvm_layout *layout, bool is_svm)
{
	struct btf *kernel = btf__load_vmlinux_btf(), *module;
	bool found;

	if (!kernel)
		return -errno;
	module = btf__load_module_btf(is_svm ? "kvm_amd" : "kvm_intel", kernel);
	found = kvm_layout_find(layout, module ?: kernel, is_svm);
	btf__free(module);
	btf__free(kernel);
	return found ? 0 : -ENOENT;
}
