/* SPDX-License-Identifier: GPL-2.0-only */
/* Finds one value of a ranking, without sorting the rest. */
#ifndef LIB_SELECT_H
#define LIB_SELECT_H

#include <stddef.h>

/*
 * Returns what would be at @place, from 0, with the greatest first. It reorders @values, so
 * that none before that place is less.
 */
double select_greatest(double *values, size_t count, size_t place);

#endif
