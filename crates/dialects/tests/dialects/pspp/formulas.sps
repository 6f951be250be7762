COMPUTE power = -sun**2 + 2**3**2 / 4.
COMPUTE product = score * shade.
COMPUTE quotient = score / shade.
COMPUTE whole = TRUNC(noise * 3) + RND(sun) + MOD(-rain, 7).
COMPUTE logs = LN(noise) + LG10(rain) + SQRT(sun) + EXP(-care) + ABS(noise).
COMPUTE average = MEAN(shade, noise).
COMPUTE strict = MEAN.5(rain TO noise) + SUM.4(rain TO noise).
COMPUTE spread = SD(rain TO noise) + VARIANCE(sun, soil) + MIN(shade, sun) + MAX(noise, 0).
COMPUTE gaps = 10 * NMISS(shade, noise, site) + NVALID(shade).
COMPUTE logic = (shade > 4 OR noise > 0) + 10 * (NOT shade > 4 AND site = 1).
COMPUTE among = ANY(site, 1, 3) + 10 * RANGE(sun, 5, 7).
COMPUTE before = LAG(rain) + $CASENUM.
COMPUTE areas = CDF.F(care, 3, 20) + CDF.T(noise, 5) + CDF.CHISQ(sun, 4) + CDF.NORMAL(rain, 60, 10).
IF (shade > 4) dark = sun.
IF (noise < 0) sun = $SYSMIS.
COMPUTE v1 = rain + 1.
LIST yield sun power TO v1.
