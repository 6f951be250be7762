SELECT IF (rain > 45).
COMPUTE rain = rain - 30.
SELECT IF (shade LT 8 OR crop EQ 'rye').
COMPUTE keep = site ~= 2.
FILTER BY keep.
IF (plots = 3) keep = 0.
FREQUENCIES site /STATISTICS=NONE.
FILTER OFF.
TEMPORARY.
SELECT IF sun > 6.
DESCRIPTIVES rain sun /MISSING=LISTWISE.
REGRESSION /VARIABLES=rain sun /DEPENDENT=yield.
