"""The stated limits. Each is far above real use; input past one is refused before work starts."""

MAX_AXES = 8  # of any array, a derivative included
MAX_CHARACTERS = 50_000  # in a model, an answer or a claim
MAX_DEFINITIONS = 1_000
MAX_DEPTH = 150  # operations inside one another, in one expression
MAX_DIGITS = 100  # in a number, or in what arithmetic on numbers gives
MAX_ENTRIES = 2_000_000  # in the arrays of one check; past it, sizes written as numbers are shrunk
MAX_EXPONENT = 1_000  # the magnitude of a number used as a power
MAX_EXPANSION = 200_000  # characters and operations that macros and functions may expand to
MAX_FORMULA_SIZE = 5_000  # names, numbers and operations in a gradient written out in full
MAX_LINES = 60  # signs of equality in one piece of working
MAX_NAME_LENGTH = 100
MAX_PARTS = 64  # that an array is split into, and terms in a size
MAX_PRIMES = 4  # on one function
MAX_SIZE = 1_000_000_000  # of an axis whose size is written as a number
MASKED = 10**30  # minus this stands for -inf in a mask: its exponential is 0, and 0 times it is too
