/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine-wide limit on wake-up latency in words: who holds it, and how to lift it. */
#ifndef VIEW_DMA_TEXT_H
#define VIEW_DMA_TEXT_H

#include "view/step_text.h"

/* "through /dev/cpu_dma_latency, by ...", of those that may ask for less than @latency_us. */
const char *dma_holders_text(const struct machine *machine, long latency_us);

struct step_text dma_step_text(const struct machine *machine, long latency_us);

#endif
