COMPUTE early = score + 1.
MISSING VALUES score (9).
RECODE score (LO THRU 1 = 1) (2, 3 = 2) (4 THRU HI = 3) INTO band.
RECODE score (MISSING = -1) (ELSE = COPY) INTO marked.
RECODE score (SYSMIS = -1) (0 = SYSMIS) INTO blank.
RECODE shade noise (LO THRU 0.5 = 0) (ELSE = 1) INTO lit loud / site (1 = 4) (4 = 1).
RECODE crop ('oats' = 1) ('rye', 'wheat' = 2) INTO grain.
COMPUTE code = VALUE(score) + 100 * SYSMIS(score).
DESCRIPTIVES score.
RECODE score (9 = 2.5).
EXECUTE.
COMPUTE late = score.
DO IF (shade > 6).
  COMPUTE shade = 0.
  COMPUTE zone = 1.
ELSE IF (noise > 0).
  RECODE site (1 THRU 2 = 7).
  COMPUTE zone = 2.
ELSE.
  COMPUTE zone = 3 + shade.
END IF.
LIST shade site early TO zone.
