/* SPDX-License-Identifier: GPL-2.0-only */
/* Shorthand for a table of fields. Each table first defines OF as the struct that it describes. */
#ifndef RECORD_FIELD_MACROS_H
#define RECORD_FIELD_MACROS_H

#include "record/fields.h"

#define MEMBER(member) (((OF *)0)->member)
#define NAMED(key, member, kind, ...)                                      \
	{                                                                  \
		.name = key, .type = kind, .offset = offsetof(OF, member), \
		.size = sizeof(MEMBER(member)), __VA_ARGS__                \
	}

#define FIELD(member, kind, ...)   NAMED(#member, member, FIELD_##kind, __VA_ARGS__)
#define CHOICE(member, words)	   FIELD(member, CHOICE, .choices = (words))
#define STATES(member)		   FIELD(member, UNSIGNED, .most = ALL_STATES)
#define LATENCY(member)		   FIELD(member, LATENCY, .least = -1, .unknown = LATENCY_UNKNOWN)
#define STRUCT(key, member, table) NAMED(key, member, FIELD_STRUCT, .members = (table))
#define ARRAY(member, table)                                                              \
	FIELD(member, ARRAY, .members = (table), .element_size = sizeof(*MEMBER(member)), \
	      .required = true)

#endif
