/* SPDX-License-Identifier: GPL-2.0-only */
/* Packs the CPUs of a sample by column, each as its difference from an earlier sample's. */
#ifndef RECORD_COLUMNS_H
#define RECORD_COLUMNS_H

#include "record/fields.h"

/* @base has as many CPUs as @sample. */
void columns_write(const struct sample *sample, const struct sample *base, FILE *out);

/* @sample comes with the CPUs of that base, and this adds the differences to them. */
bool columns_read(struct sample *sample, const char *data, size_t size, struct damage *damage);

#endif
