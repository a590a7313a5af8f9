/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Names what the kernel lacked, when a BPF program does not load. Vendors backport freely, so a
 * kernel's version tells nothing: we try, and read what libbpf and the verifier say.
 */
#ifndef PROBE_LIVE_REFUSAL_H
#define PROBE_LIVE_REFUSAL_H

/*
 * Call this before opening a program. It takes libbpf's messages off the terminal, as a failure
 * to load is ordinary here. SPECCTRL_DEBUG=1 prints them too.
 */
void refusal_listen(void);

/* Takes in one warning from libbpf, which may hold the verifier's whole log. */
void refusal_hear(const char *warning);

/* Gives a clause that says why the program failed with the negative @err. The next call ends it. */
const char *refusal_text(int err);

#endif
