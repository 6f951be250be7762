# Writes the example tables from R's datasets and MASS packages. Run it in this folder:
#   Rscript export.R

# Each argument is one column, under the name that Residua shows.
export <- function(id, ...) {
  table <- data.frame(..., check.names = FALSE)
  write.csv(table, file.path("data", paste0(id, ".csv")), row.names = FALSE, quote = FALSE, na = "")
}

with(cars, export("cars", speed, dist))
with(anscombe, export("anscombe", x1, y1, x2, y2, x3, y3, x4, y4))
with(MASS::mammals, export("mammals",
  species = rownames(MASS::mammals), body_kg = body, brain_g = brain))
with(MASS::phones, export("phones", year = 1900 + year, calls))
export("huron", year = as.vector(time(LakeHuron)), level_ft = as.vector(LakeHuron))
with(MASS::hills, export("hills",
  race = rownames(MASS::hills), miles = dist, climb_ft = climb, minutes = time))
with(MASS::whiteside, export("insulation", insulation = Insul, temperature = Temp, gas = Gas))
with(iris, export("iris",
  species = Species, sepal_length = Sepal.Length, sepal_width = Sepal.Width,
  petal_length = Petal.Length, petal_width = Petal.Width))
with(mtcars, export("motor-trend",
  car = rownames(mtcars), mpg, cylinders = cyl, displacement = disp, horsepower = hp,
  weight = wt, quarter_mile = qsec, gearbox = ifelse(am == 1, "manual", "automatic")))
with(trees, export("trees", diameter = Girth, height = Height, volume = Volume))
with(longley, export("longley",
  year = Year, prices = GNP.deflator, gnp = GNP, unemployed = Unemployed,
  armed_forces = Armed.Forces, population = Population, employed = Employed))
with(MASS::cement, export("cement",
  aluminate = x1, trisilicate = x2, ferrite = x3, disilicate = x4, heat = y))
with(subset(Puromycin, state == "treated"), export("enzyme", concentration = conc, rate))
export("census", year = as.vector(time(uspop)), millions = as.vector(uspop))
with(MASS::birthwt, export("births",
  low_weight = ifelse(low == 1, "yes", "no"), mother_age = age, mother_lb = lwt,
  smoker = ifelse(smoke == 1, "yes", "no"), hypertension = ifelse(ht == 1, "yes", "no"),
  birth_g = bwt))
