// SPDX-License-Identifier: GPL-2.0-only
#include "model/fix.h"

#include "model/thread_row.h"

struct cpuset step_cpus(const struct fix *fix, const struct step *step,
			const struct cpuset *affinity)
{
	struct cpuset cpus = {};

	if (step->value != ANY_CPU) {
		cpuset_add(&cpus, (int)step->value);
		return cpus;
	}
	cpus = fix->cpus;
	cpuset_and(&cpus, affinity);
	return cpus;
}

/* The machine as a fix would leave it. */
struct fixed_machine {
	struct machine machine;
	const struct kernel_family *family;
};

/* A fix answers for the limits that were read. The report has a note on those that were not. */
static void start_trial(struct fixed_machine *trial, const struct idle_model *model, int cpu)
{
	struct machine *machine = &trial->machine;

	machine_copy(machine, model->machine);
	trial->family = model->family;
	machine->dma.limit_us = model->dma_most_us;
	machine->cpus[cpu].unreadable = 0;
	if (machine->cpus[cpu].resume_latency_us == LATENCY_UNKNOWN)
		machine->cpus[cpu].resume_latency_us = LATENCY_ANY;
}

static void remove_boot_params(struct machine *machine, unsigned int params, int cpu)
{
	if (params & BIT(BOOT_STATES_OFF))
		machine->cpus[cpu].disabled &= ~machine->boot[BOOT_STATES_OFF].number;
	for (int id = 0; id < NR_BOOT_PARAMS; id++)
		if (params & BIT(id))
			machine->boot[id] = (struct boot_param){};
}

static void take_step(struct fixed_machine *trial, const struct step *step,
		      const struct idle_model *model, int cpu)
{
	struct machine *machine = &trial->machine;
	struct cpu *limits = &machine->cpus[cpu];

	switch (step->setting) {
	case SETTING_STATE_DISABLED:
		limits->disabled &= ~BIT(step->which);
		limits->disabled |= step->value ? BIT(step->which) : 0;
		break;
	case SETTING_RESUME_LATENCY:
		limits->resume_latency_us = step->value;
		break;
	case SETTING_ONLINE:
		cpuset_add(&machine->online, cpu);
		machine_pair(machine, cpu, step->which);
		limits->has_cpuidle = machine->nr_states;
		limits->disabled = machine->boot[BOOT_STATES_OFF].number & ALL_STATES;
		break;
	case SETTING_IBRS_OFF_MODULE:
		machine->ibrs_off_module.states = idle_module_states(model);
		machine->ibrs_off_module.enabled = true;
		cpuset_add(&machine->ibrs_off_module.cpus, cpu);
		break;
	case SETTING_DMA_LATENCY:
		machine->dma.limit_us = LATENCY_ANY;
		break;
	case SETTING_BOOT_REMOVE:
		remove_boot_params(machine, step->which, cpu);
		break;
	case SETTING_BOOT_ADD:
		machine->boot[step->which] = (struct boot_param){ true, step->value };
		break;
	case SETTING_FIRMWARE_MWAIT:
		machine->has_mwait = YES;
		break;
	case SETTING_FIRMWARE_C6:
		limits->disabled &= ~BIT(step->which);
		break;
	case SETTING_KERNEL:
		trial->family = model->family->upgrade;
		machine->kernel.has_ibrs_off = UNKNOWN;
		break;
	default:
		break;
	}
}

bool fix_works(struct fix *fix, const struct idle_model *model, int cpu, unsigned int avoid)
{
	struct observations seen = {};
	unsigned int allowed, clearing;
	struct idle_model then;
	struct fixed_machine trial;

	start_trial(&trial, model, cpu);
	for (int i = 0; i < fix->nr_steps; i++)
		take_step(&trial, &fix->steps[i], model, cpu);
	if (fix->needs_reboot) {
		trial.machine.ibrs_off_module = (struct ibrs_off_module){};
		trial.machine.kernel.ibrs_off = UNKNOWN;
		idle_states_register(&trial.machine, model->machine,
				     fix_step(fix, SETTING_FIRMWARE_C6));
	} else {
		seen = model->seen;
	}

	idle_model_init(&then, &trial.machine, trial.family, &seen);
	allowed = idle_allowed(&then, cpu).surely;
	clearing = idle_states_where(&then, cpu, NO);
	if (allowed)
		fix->wake_us = trial.machine.states[deepest_state(allowed)].latency_us;
	idle_model_free(&then);
	machine_free(&trial.machine);
	return allowed && clearing & BIT(deepest_state(allowed)) && !(allowed & avoid & ~clearing);
}

bool fix_stops_polling(struct fix *fix, const struct idle_model *model, int cpu)
{
	struct idle_model then;
	struct allowed allowed;
	struct fixed_machine trial;

	start_trial(&trial, model, cpu);
	for (int i = 0; i < fix->nr_steps; i++)
		take_step(&trial, &fix->steps[i], model, cpu);
	idle_model_init(&then, &trial.machine, trial.family, &model->seen);
	allowed = idle_allowed(&then, cpu);
	fix->wake_us = trial.machine.states[deepest_state(allowed.possibly)].latency_us;
	idle_model_free(&then);
	machine_free(&trial.machine);
	return !(allowed.possibly & BIT(0));
}
