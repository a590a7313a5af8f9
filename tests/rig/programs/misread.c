// SPDX-License-Identifier: GPL-2.0-only
/* misread: reads the HPET's constant id for some seconds, and prints how often it differed. */
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sysexits.h>
#include <time.h>

#define HPET	0xfed00000
#define SECONDS 3

int main(void)
{
	const volatile uint32_t *id = mmap(NULL, sizeof(*id), PROT_READ, MAP_SHARED,
					   open("/dev/mem", O_RDONLY), HPET);
	uint32_t right;
	long wrong = 0;

	if (id == MAP_FAILED)
		err(EX_UNAVAILABLE, "cannot map the HPET, which needs iomem=relaxed");
	right = *id;
	for (time_t end = time(NULL) + SECONDS; time(NULL) < end;) {
		/* With no branch between them, the emulator takes no break between them. */
		uint32_t first = *id, second = *id, third = *id;

		wrong += ((first ^ right) | (second ^ right) | (third ^ right)) != 0;
	}
	printf("%ld\n", wrong);
	return 0;
}
