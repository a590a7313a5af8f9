// SPDX-License-Identifier: GPL-2.0-only
/* Recordings: every member is carried, any sample can be found, and no damage is fatal. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fixture.h"
#include "lib/text.h"
#include "record/columns.h"
#include "record/parse.h"
#include "record/recording.h"
#include "record/writer.h"
#include "view/data/csv.h"
#include "view/data/json.h"
#include "view/text/table.h"
#include "view/text/diff.h"

#define NR_ROWS 3

static const struct recording_header header = { .interval_ns = NSEC_PER_SEC, .threshold = 0.05 };

typedef void visitor(const struct field *field, char *member);

static void visit(const struct field *fields, char *base, visitor *leaf)
{
	for (const struct field *field = fields; field->name; field++) {
		size_t step = field->element_size ?: field->size;

		if (!field->members)
			leaf(field, base + field->offset);
		for (size_t at = 0; field->members && at < field->size; at += step)
			visit(field->members, base + field->offset + at, leaf);
	}
}

static void strike_out(const struct field *field, char *member)
{
	memset(member, 0, field->size);
}

/* What is shorter than a word may be padding; tests/cli/test_record.py looks at names too. */
static void assert_struck_out(const char *name, const char *bytes, size_t size)
{
	const char *left = memmem(bytes, size, "\xff\xff\xff\xff\xff\xff\xff\xff", 8);

	if (left)
		fail_msg("record/fields.c lacks byte %td of struct %s", left - bytes, name);
}

/* The last arguments are statements that clear what has no field. */
#define assert_carried(type, fields, ...)                          \
	do {                                                       \
		struct type it;                                    \
                                                                   \
		memset(&it, 0xff, sizeof(it));                     \
		visit(fields, (char *)&it, strike_out);            \
		__VA_ARGS__;                                       \
		assert_struck_out(#type, (char *)&it, sizeof(it)); \
	} while (0)

static void the_fields_cover_their_structs(void **state)
{
	assert_carried(recording_header, header_fields);
	assert_carried(machine, machine_fields, it.nr_cpus = 0, it.cpus = NULL,
		       memset(&it.saved, 0, sizeof(it.saved)));
	assert_carried(cpu, cpu_fields);
	assert_carried(sample, sample_fields, memset(&it.machine, 0, sizeof(it.machine)),
		       it.cpus = NULL, it.workload = NULL, it.sleeps = NULL);
	assert_carried(cpu_sample, cpu_sample_fields);
}

/* Gives a member one of its extremes, its unknown, or anything between. */
static void fill(const struct field *field, char *member)
{
	int spare_bits = 64 - 8 * (int)MIN(field->size, 8) + (field->type != FIELD_UNSIGNED);
	uint64_t most = field->most ? (uint64_t)field->most : UINT64_MAX >> spare_bits;
	uint64_t numbers[] = { field->least, most, field->least ?: field->unknown,
			       1 + random() % most };
	uint64_t number = numbers[random() % ARRAY_SIZE(numbers)];
	int choices = 0;

	memset(member, 0, field->size);
	switch (field->type) {
	case FIELD_TEXT:
		for (size_t i = number % field->size; i--;)
			member[i] = (char)(' ' + random() % 95);
		return;
	case FIELD_CPUS:
		for (int i = number % 8; i--;)
			cpuset_add((struct cpuset *)member, random() % CPU_LIMIT);
		return;
	case FIELD_SHARE:
		*(double *)member = drand48();
		return;
	case FIELD_CHOICE:
		while (field->choices[choices])
			choices++;
		number %= choices;
		break;
	case FIELD_BOOLEAN:
		number %= 2;
		break;
	default:
		break;
	}
	memcpy(member, &number, field->size);
}

static void round_trip(const struct field *fields, size_t size)
{
	struct rows in = { calloc(NR_ROWS, size), size, NR_ROWS }, out = in;
	struct json_object *written, *parsed;
	struct damage damage;

	out.first = calloc(NR_ROWS, size);
	for (int i = 0; i < NR_ROWS; i++) {
		visit(fields, row(in, i), fill);
		visit(fields, row(out, i), fill);
	}
	written = fields_write(fields, in);
	parsed = json_tokener_parse(json_object_to_json_string(written));
	if (!fields_read(fields, out, parsed, &damage))
		fail_msg("%s %s", damage.where, damage.what);
	assert_memory_equal(in.first, out.first, NR_ROWS * size);

	json_object_put(written);
	json_object_put(parsed);
	free(in.first);
	free(out.first);
}

static void every_value_comes_back(void **state)
{
	for (int i = 0; i < 50; i++) {
		round_trip(header_fields, sizeof(struct recording_header));
		round_trip(machine_fields, sizeof(struct machine));
		round_trip(cpu_fields, sizeof(struct cpu));
		round_trip(sample_fields, sizeof(struct sample));
		round_trip(cpu_sample_fields, sizeof(struct cpu_sample));
	}
}

static bool read_cpus(struct sample *sample, const char *data, size_t size, struct damage *damage)
{
	return columns_read(cpu_sample_fields, ROWS(sample->cpus, sample->machine.nr_cpus),
			    &(struct cursor){ data, data + size }, damage);
}

static void every_column_comes_back(void **state)
{
	struct machine machine;

	fixture_machine(&machine, 4, 2);
	for (int i = 0; i < 50; i++) {
		struct sample *base = sample_new(&machine), *sample = sample_new(&machine);
		struct damage damage;
		size_t size;
		char *data;
		FILE *out = open_memstream(&data, &size);

		for (int cpu = 0; cpu < machine.nr_cpus; cpu++) {
			visit(cpu_sample_fields, (char *)&base->cpus[cpu], fill);
			visit(cpu_sample_fields, (char *)&sample->cpus[cpu], fill);
		}
		columns_write(cpu_sample_fields, ROWS(sample->cpus, 4), base->cpus, out);
		fclose(out);
		if (!read_cpus(base, data, size, &damage))
			fail_msg("%s %s", damage.where, damage.what);
		assert_memory_equal(base->cpus, sample->cpus, 4 * sizeof(*base->cpus));

		/* The sanitizers watch these, and what is accepted must be in its range. */
		data[random() % size] = (char)random();
		if (read_cpus(base, data, random() % size, &damage))
			assert_in_range(base->cpus[0].state + 1, 0, STATE_RUNNING + 1);
		free(data);
		sample_free(base);
		sample_free(sample);
	}
	machine_free(&machine);
}

static void a_column_that_is_unknown_is_passed_over_and_one_out_of_range_is_not(void **state)
{
	static const char data[] = "later\0\1\0\0\0\0\0\0\0\0\7\7"
				   "state\0\1\1\0\0\0\0\0\0\0\3\13";
	struct machine machine;
	struct damage damage;
	struct sample *sample;

	fixture_machine(&machine, 2, 2);
	sample = sample_new(&machine);
	/* From STATE_UNKNOWN, which is -1, they rise by 1 + 3 and by 1 + 11. */
	assert_true(read_cpus(sample, data, sizeof(data) - 1, &damage));
	assert_int_equal(sample->cpus[0].state, 3);
	assert_int_equal(sample->cpus[1].state, STATE_RUNNING);
	assert_false(read_cpus(sample, data, sizeof(data) - 1, &damage));
	assert_string_equal(damage.where, "state");
	sample_free(sample);
	machine_free(&machine);
}

static void every_mode_has_its_public_name(void **state)
{
	const struct field *field = machine_fields;

	while (!text_is(field->name, "mode"))
		field++;
	for (enum mode mode = 0; mode < NR_MODES; mode++)
		assert_string_equal(field->choices[mode], mode_id(mode));
}

static void assert_next_is(struct recording *recording, long number)
{
	struct sample *sample = recording_next(recording);

	assert_non_null(sample);
	assert_int_equal(sample->time_ns, number + 1);
	assert_int_equal(sample->cpus[1].idle_ticks, number * number);
	assert_int_equal(sample->machine.ibrs_off_module.changes, number / 7);
	assert_int_equal(recording_tell(recording), number + 1);
	sample_free(sample);
}

static void assert_seeks(const char *path, long count, int seeks)
{
	struct recording *recording = recording_open(path, false);

	assert_int_equal(recording_seek(recording, 100), 100);
	assert_next_is(recording, 100);
	assert_int_equal(recording_seek(recording, LONG_MAX), count);
	assert_null(recording_next(recording));
	for (int i = 0; i < seeks; i++) {
		long number = random() % (count - 1);

		assert_int_equal(recording_seek(recording, number), number);
		assert_next_is(recording, number);
		assert_next_is(recording, number + 1);
	}
	assert_int_equal(recording_seek(recording, -5), 0);
	assert_next_is(recording, 0);

	recording_close(recording);
}

static void write_samples(const char *path, long count, bool compact)
{
	struct recording_header chosen = header;
	struct recorder *recorder;
	struct machine machine;
	struct sample *sample;

	chosen.compact = compact;
	fixture_machine(&machine, 2, 2);
	sample = fixture_sample(&machine, 0, false);
	recorder = recorder_open(path, false, &chosen);
	for (long number = 0; number < count; number++) {
		sample->time_ns = number + 1;
		sample->cpus[1].idle_ticks = number * number;
		sample->machine.ibrs_off_module.changes = number / 7;
		assert_true(recorder_add(recorder, sample));
	}
	assert_true(recorder_close(recorder));
	sample_free(sample);
	machine_free(&machine);
}

static void a_seek_finds_the_frame(void **state)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/compact", (char *)*state);
	write_samples(path, 500, true);
	assert_seeks(path, 500, 100);
}

static void assert_no_warning_once_whole(const char *folder, bool compact)
{
	char path[PATH_MAX], tail[4];
	int fd, errors = memfd_create("errors", 0), usual = dup(STDERR_FILENO);
	struct recording *recording;
	off_t cut;

	snprintf(path, sizeof(path), "%s/growing-%d", folder, compact);
	write_samples(path, 2, compact);
	fd = open(path, O_RDWR);
	cut = lseek(fd, -(off_t)sizeof(tail), SEEK_END);
	assert_int_equal(pread(fd, tail, sizeof(tail), cut), sizeof(tail));
	assert_int_equal(ftruncate(fd, cut), 0);

	recording = recording_open(path, false);
	assert_next_is(recording, 0);
	assert_null(recording_next(recording));
	assert_int_equal(write(fd, tail, sizeof(tail)), sizeof(tail));
	assert_next_is(recording, 1);

	dup2(errors, STDERR_FILENO);
	recording_close(recording);
	dup2(usual, STDERR_FILENO);
	assert_int_equal(lseek(errors, 0, SEEK_END), 0);
	close(usual);
	close(errors);
	close(fd);
}

static void a_sample_that_its_writer_finishes_is_not_said_to_be_left_out(void **state)
{
	assert_no_warning_once_whole(*state, false);
	assert_no_warning_once_whole(*state, true);
}

static void a_seek_finds_the_sample_and_its_machine(void **state)
{
	char command[3 * PATH_MAX];
	const long count = 1000;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/long", (char *)*state);
	write_samples(path, count, false);
	assert_seeks(path, count, 200);

	/* A last line that was cut, and then given a newline, is no sample. */
	snprintf(command, sizeof(command), "echo '{\"sample\":{}' | cat %s - | gzip -1 >%s.gz",
		 path, path);
	assert_int_equal(system(command), 0);
	strcat(path, ".gz");
	assert_seeks(path, count, 20);
}

static void fill_some(const struct field *field, char *member)
{
	if (random() % 24 == 0)
		fill(field, member);
}

/* Scrambles a copy of @model. Returns it as the reader would give it, or NULL if that refuses. */
static struct sample *scrambled(const struct sample *model, const struct sample *earlier)
{
	struct sample *sample = sample_copy(model), *read = NULL;
	struct json_object *description, *counters;
	int nr_cpus = model->machine.nr_cpus;
	struct machine machine = {};
	struct damage damage;

	visit(machine_fields, (char *)&sample->machine, fill_some);
	visit(sample_fields, (char *)sample, fill_some);
	for (int cpu = 0; cpu < nr_cpus; cpu++) {
		visit(cpu_fields, (char *)&sample->machine.cpus[cpu], fill_some);
		visit(cpu_sample_fields, (char *)&sample->cpus[cpu], fill_some);
	}
	description = fields_write(machine_fields, ROWS(&sample->machine, 1));
	json_put(description, "cpus",
		 fields_write(cpu_fields, ROWS(sample->machine.cpus, nr_cpus)));
	counters = fields_write(sample_fields, ROWS(sample, 1));
	json_put(counters, "cpus", fields_write(cpu_sample_fields, ROWS(sample->cpus, nr_cpus)));

	if (parse_machine(&machine, description, &damage)) {
		read = sample_new(&machine);
		if (!parse_sample(read, earlier, counters, &damage)) {
			sample_free(read);
			read = NULL;
		}
	}
	json_object_put(description);
	json_object_put(counters);
	machine_free(&machine);
	sample_free(sample);
	return read;
}

static void show(const struct sample *before, const struct sample *after, FILE *out)
{
	const struct scope scope = { .all_cpus = true, .threshold = 0.05 };
	struct account forth, back, again;
	struct diff *diff;

	account_between(&forth, before, after);
	account_between(&back, after, before);
	account_between(&again, before, after);
	account_add(&back, &again);
	diff = diff_new(&(struct compared_run){ report_new(&forth, &scope) },
			&(struct compared_run){ report_new(&back, &scope) });
	table_print(diff->before, &(struct layout){}, true, out);
	csv_print(diff->before, &(struct layout){}, true, out);
	diff_print(diff, out);
	diff_print_json(diff, out);
	diff_free(diff);
}

/* The sanitizers are the judges. */
static void what_the_reader_accepts_is_safe_to_show(void **state)
{
	FILE *out = fopen("/dev/null", "we");
	struct machine small, large;
	int shown = 0;

	fixture_machine(&small, 4, 2);
	fixture_machine(&large, 6, 2);
	large.online.words[0] = 0x2f;
	for (int i = 0; i < 800; i++) {
		struct sample *first = fixture_sample(i & 2 ? &small : &large, NSEC_PER_SEC, i & 1);
		struct sample *second = fixture_sample(i & 4 ? &small : &large, 2 * NSEC_PER_SEC,
						       i & 1);
		struct sample *before = scrambled(first, NULL), *after = NULL;

		second->cpus[1].states[C1].asleep_ns = NSEC_PER_SEC;
		second->cpus[1].states[C1].partner_ran_ns = NSEC_PER_SEC;
		second->cpus[1].idle_ticks = USER_HZ;
		if (before)
			after = scrambled(second, before);
		if (after)
			show(before, after, out);
		shown += !!after;
		sample_free(first);
		sample_free(second);
		sample_free(before);
		sample_free(after);
	}
	assert_true(shown > 50);
	machine_free(&small);
	machine_free(&large);
	fclose(out);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_fields_cover_their_structs),
		cmocka_unit_test(every_value_comes_back),
		cmocka_unit_test(every_column_comes_back),
		cmocka_unit_test(
			a_column_that_is_unknown_is_passed_over_and_one_out_of_range_is_not),
		cmocka_unit_test_setup_teardown(a_seek_finds_the_frame, fixture_make_folder,
						fixture_remove_folder),
		cmocka_unit_test_setup_teardown(
			a_sample_that_its_writer_finishes_is_not_said_to_be_left_out,
			fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test(every_mode_has_its_public_name),
		cmocka_unit_test_setup_teardown(a_seek_finds_the_sample_and_its_machine,
						fixture_make_folder, fixture_remove_folder),
		cmocka_unit_test(what_the_reader_accepts_is_safe_to_show),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
