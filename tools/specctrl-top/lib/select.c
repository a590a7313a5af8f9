// SPDX-License-Identifier: GPL-2.0-only
#include "lib/select.h"

/* This is Hoare's selection: it partitions only the side that has the place. */
double select_greatest(double *values, size_t count, size_t place)
{
	long low = 0, high = (long)count - 1;

	while (low < high) {
		double pivot = values[place];
		long left = low, right = high;

		while (left <= right) {
			while (values[left] > pivot)
				left++;
			while (values[right] < pivot)
				right--;
			if (left <= right) {
				double value = values[left];

				values[left++] = values[right];
				values[right--] = value;
			}
		}
		if (right < (long)place)
			low = left;
		if (left > (long)place)
			high = right;
	}
	return values[place];
}
