// SPDX-License-Identifier: GPL-2.0
/* Functions whose frames have many shapes, to compare with the compiler's -fstack-usage. */

#define noinline	__attribute__((__noinline__))
#define __cold		__attribute__((__cold__))
#define __noreturn	__attribute__((__noreturn__))

/* The compiler must not see what these do, so none of them is defined. */
#define IMPORT(declaration)	declaration

IMPORT(long use(void *pointer));
IMPORT(long few(long a, long b));
IMPORT(long many(long, long, long, long, long, long, long, long, long, long, long));
IMPORT(__cold void complain(const char *format, ...));
IMPORT(__noreturn void die(void *pointer));

#define SIZED(bytes)				\
long sized_##bytes(void)			\
{						\
	char buffer[bytes];			\
						\
	return use(buffer) + 1;			\
}

/* These lie on both sides of each architecture's limits on an immediate operand. */
SIZED(8)
SIZED(100)
SIZED(136)
SIZED(480)
SIZED(520)
SIZED(1030)
SIZED(2040)
SIZED(4000)
SIZED(4200)
SIZED(9000)
SIZED(40000)
SIZED(70000)

long frameless(long a)
{
	return a + 1;
}

long tail_call(long a)
{
	return frameless(few(a, 1) ? a : 2);
}

#define LEAF(bytes)				\
long leaf_##bytes(long i, long j)		\
{						\
	char buffer[bytes];			\
						\
	buffer[i] = 1;				\
	asm volatile("" : "+m" (buffer));	\
	return buffer[j];			\
}

LEAF(64)
LEAF(1000)

long saves_registers(long a, long b, long c, long d)
{
	long e = few(a, b), f = few(c, d), g = few(e, f);

	return few(a, g) + b * c + d * e + f * g;
}

long late_prologue(long a)
{
	char buffer[300];

	if (__builtin_expect(a < 10, 1))
		return a;
	return use(buffer) + a;
}

long pushes_arguments(long a)
{
	char buffer[40];

	if (use(buffer))
		return many(a, 1, 2, 3, 4, 5, 6, 7, 8, 9, a) + 1;
	if (few(a, a))
		return many(1, a, 2, 3, 4, 5, 6, 7, 8, a, 9) + 2;
	return 0;
}

long pushes_in_cold_part(long a)
{
	long b = few(a, a);

	if (b < 0)
		complain("", a, b, a, b, 1L, 2L, 3L, 4L, 5L, 6L);
	return few(a, b) + 1;
}

long never_returns(long a)
{
	char buffer[200];

	if (a == 1)
		die(buffer);
	if (a == 2)
		__builtin_trap();
	return a ? use(buffer) : 0;
}

long switches(long a, long (*function)(long))
{
	char buffer[72];

	switch (a) {
	case 0: return use(buffer);
	case 1: return few(a, 7) + 1;
	case 2: return function(a) + 2;
	case 3: return many(a, a, a, a, a, a, a, a, a, a, a) + 3;
	case 4: return function(4);
	case 5: return few(5, a) * 5;
	}
	return 0;
}

long loops(long count)
{
	long sum = 0;

	while (count--)
		sum += many(count, sum, 2, 3, 4, 5, 6, 7, 8, 9, 10);
	return sum;
}

long grows_by_array(long count)
{
	char buffer[count];

	return use(buffer) + 1;
}

long grows_by_alloca(long count)
{
	char buffer[5000];

	return use(__builtin_alloca(count)) + use(buffer);
}

#ifdef __x86_64__
long realigns(void)
{
	char buffer[100] __attribute__((__aligned__(64)));

	return use(buffer) + 1;
}

long reads_flags(void)
{
	long flags;

	asm volatile("pushf; pop %0" : "=r" (flags));
	return few(flags, 0) + flags;
}
#endif
