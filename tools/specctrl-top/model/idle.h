/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The idle model: whether an idle state clears legacy IBRS on this kernel, and whether a CPU can
 * reach it. Nothing else in the tool answers either question.
 */
#ifndef MODEL_IDLE_H
#define MODEL_IDLE_H

#include "model/evidence.h"
#include "model/idle_states.h"

/* What was seen of a running machine. It counts for more than the table of kernel families. */
struct observations {
	/* The states in which the kernel's value was seen so, by ibrs_off.ko's coverage. */
	unsigned int clear[2], set[2];
	long entered_us;    /* the longest exit latency of any state that was entered */
	bool slept_at_zero; /* a CPU with POLL disabled and a latency limit of 0 kept out of POLL */
	bool traced;
};

/* Masks of the states that a CPU surely may enter, and that it possibly may. */
struct allowed {
	unsigned int surely, possibly;

	/* These say why it may not enter the rest. */
	unsigned int disabled, over_dma_latency, over_resume_latency;
};

struct idle_model {
	/* Where a saved tree lacks its states, this is a copy that has the likely ones. */
	const struct machine *machine;
	struct machine *assumed;

	const struct kernel_family *family;
	struct observations seen;
	bool smt_active;
	struct ibrs_status ibrs[2][NR_STATES]; /* by whether ibrs_off.ko covers the CPU */
	unsigned int states_where[2][YES + 1]; /* the same, as a mask for each answer */

	/* The machine-wide limit on wake-up latency lies between these. */
	long dma_least_us, dma_most_us;
	struct allowed usual; /* to a CPU that has cpuidle, and no limit of its own */

	/* The offline CPUs whose core is not known, and the online ones that may have lost them. */
	struct cpuset unpaired, short_of_threads;
	enum answer hidden_siblings;
};

/* @machine must outlast the model. */
void idle_model_init(struct idle_model *model, const struct machine *machine,
		     const struct kernel_family *family, const struct observations *seen);
/* @machine is a copy of the one that @from was made for. */
void idle_model_copy(struct idle_model *to, const struct idle_model *from,
		     const struct machine *machine);
void idle_model_free(struct idle_model *model);

/* These three tell of a kernel that uses legacy IBRS. */
struct ibrs_status idle_offline_ibrs(const struct idle_model *model, int cpu);

static inline struct ibrs_status idle_ibrs(const struct idle_model *model, int cpu, int state)
{
	return model->ibrs[ibrs_off_covers(&model->machine->ibrs_off_module, cpu)][state];
}

static inline unsigned int idle_states_where(const struct idle_model *model, int cpu,
					     enum answer ibrs_on)
{
	bool covered = ibrs_off_covers(&model->machine->ibrs_off_module, cpu);

	return model->states_where[covered][ibrs_on] & machine_states(model->machine, cpu);
}

struct allowed idle_allowed(const struct idle_model *model, int cpu);

/* Whether @cpu is allowed into a state that clears IBRS. */
enum answer idle_can_clear(const struct idle_model *model, int cpu);

/*
 * The state that @cpu should sleep in, out of a mask of @clearing states that is not empty: the
 * shallowest that it is allowed into, or else the shallowest of all.
 */
int idle_target_state(const struct idle_model *model, int cpu, unsigned int clearing);

/* Of a saved machine's idle time, the share in the states that hold IBRS on @cpu; or NAN. */
double idle_share_held_since_boot(const struct idle_model *model, int cpu);

/* The states in which ibrs_off.ko clears IBRS, or would once loaded. */
unsigned int idle_module_states(const struct idle_model *model);

/* What the kernel's files say, or else what its family has. */
static inline enum answer idle_has_ibrs_off(const struct idle_model *model)
{
	return model->machine->kernel.has_ibrs_off ?: model->family->has_ibrs_off;
}

/* smt/control reads notsupported or notimplemented where no CPU has a sibling. */
static inline bool smt_is_absent(const struct machine *machine)
{
	return !strncmp(machine->smt_control, "not", 3);
}

static inline bool core_is_unknown(const struct machine *machine, int cpu)
{
	return !machine->cpus[cpu].paired && !smt_is_absent(machine);
}

static inline int deepest_state(unsigned int mask)
{
	return 31 - __builtin_clz(mask);
}

#endif
