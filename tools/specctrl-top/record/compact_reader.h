/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the samples of a compact recording, from its first frame. */
#ifndef RECORD_COMPACT_READER_H
#define RECORD_COMPACT_READER_H

#include "record/reader.h"

extern const struct reader_ops compact_reader_ops;

#endif
