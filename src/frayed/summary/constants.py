"""Every number that `summarize` does not learn from the data, each with its reason."""

# The objective

# Nats for one chance, beyond naming its item. Without it, small data get any entry for free.
ENTRY_COST = 0.5
# In large data nearly everything is significant, so a pattern costs at least this share of them.
LEAST_SHARE = 7e-5
# A row that was logged twice or three times is no evidence for a pattern. Further copies are.
COPIES_IGNORED = 2
# Keeps every chance off 0 and 1, so that no new row is impossible. In rows.
SMOOTHING = 0.1

# Inference

# Sweeps of messages before the last one. With one, the likelihood of real data is visibly off.
SWEEPS = 2
# A pattern with lower odds in a row hardly moves the others, so only the last sweep visits it.
WEAK_ODDS = 0.15

# The search

# Moves are proposed from a sample of this many entries, which is all that Spark's driver holds.
SAMPLE_ENTRIES = 2_000_000
# Proposals for a pattern look at the rows where it is at least this probable.
MEMBER_PROBABILITY = 0.05
# Entries that one item's search for a partner, or one trial, may look at. Rows are in random order.
PROPOSAL_WORK = 10_000
# An entry or a pattern is proposed if a first estimate of its gain is this share of its cost.
PROMISE = 0.7
# Steps of EM in a trial, and over all rows after a move.
TRIAL_STEPS, MOVE_STEPS = 5, 2
# How far a long step of EM follows the slope's ratio. A whole step overshoots where patterns share.
PULL = 0.4
# Two patterns are tried together if they share this much of their items or of their rows.
RELATED = 0.3
# A pattern of two items has a cosine of about 0.8 with the same and a third, or a little less.
NEAR_COPY = 0.7

# A large entry that gains fewer nats for each time that it supplies its item may be redundant.
TELLING = 0.07
# The search ends when a round adds less than this share to what the patterns save.
TOLERANCE = 0.01
# Or less than this many nats, which is about the cost of the smallest pattern.
LEAST_GAIN = 10.0

# The result

# Patterns whose chances have a higher cosine are variants, such as two versions of one recipe. The
# model keeps them apart, and the result lists them as one.
VARIANTS = 0.85
# An item in this share of the other rows too is background, and defines no pattern.
NEARLY_ALL = 0.93
# A defining item stands out at least this much, as a share of the pattern's second item.
DEFINING_SHARE = 1 / 3
# A row matches a pattern that is more likely active in it than not.
MATCH_PROBABILITY = 0.5
# A lower probability counts as none, in matching and in recommending.
LEAST_PROBABILITY = 1e-3
