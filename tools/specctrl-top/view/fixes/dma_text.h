/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine-wide limit on wake-up latency in words: who holds it, and how to lift it. */
#ifndef VIEW_FIXES_DMA_TEXT_H
#define VIEW_FIXES_DMA_TEXT_H

#include "view/fixes/step_text.h"

/* "cyclictest (pid 812), ceph-osd (pid 901, ceph-osd@1.service)", or NULL. It leaves tuned out. */
const char *dma_other_qos_owners_text(const struct machine *machine);

/* "through /dev/cpu_dma_latency, by ...", of those that may ask for less than @latency_us. */
const char *dma_qos_owners_text(const struct idle_model *idle, long latency_us);

struct step_text dma_step_text(const struct report *report, const struct fix *fix,
			       const struct step *step);

#endif
