/* SPDX-License-Identifier: GPL-2.0-only */
/* Turns samples into the bytes of a recording, in the form that its header asks for. */
#ifndef RECORD_ENCODER_H
#define RECORD_ENCODER_H

#include "model/sample.h"
#include "record/header.h"

struct encoder;

struct encoder *encoder_new(const struct recording_header *header);
void encoder_free(struct encoder *encoder);

/* Returns the bytes for the caller to free. With @first they begin a file, with its header. */
char *encoder_encode(struct encoder *encoder, const struct sample *sample, bool first,
		     size_t *size);

/* Says that the last bytes were not written, so that the next must not depend on them. */
void encoder_restart(struct encoder *encoder);

#endif
