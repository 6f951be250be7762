do repeat d=north east south west / code=1 to 4.
compute d=0.
if (site=code) d=1.
if missing(site) d=9.
end repeat.
missing values north to west (9).
regression /variables=rain sun east to west /dependent=yield.
descriptives north to west.
