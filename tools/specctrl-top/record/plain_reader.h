/* SPDX-License-Identifier: GPL-2.0-only */
/* Reads the samples of a plain recording, from just after its header. */
#ifndef RECORD_PLAIN_READER_H
#define RECORD_PLAIN_READER_H

#include "record/reader.h"

extern const struct reader_ops plain_reader_ops;

#endif
