"""The public miners: they check options, run a search and label what it finds."""

MINERS = ("summarize", "let_fp", "frequent", "ac_close", "afi", "fault_tolerant", "recover")
