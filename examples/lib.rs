//! The classic data sets that Residua offers as examples. This folder is a crate so that the files
//! are packaged with the code that includes them.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Example {
    /// Also the name of its file, without `.csv`.
    pub id: &'static str,
    pub title: &'static str,
    pub description: &'static str,
    pub credit: &'static str,
    pub csv: &'static str,
    /// The analyses that it opens with.
    pub commands: &'static [&'static str],
}

pub const EXAMPLES: &[Example] = &[
    Example {
        id: "cars",
        title: "Stopping distances",
        description: "How far 50 cars of the 1920s ran on after braking (feet), by speed (mph).",
        credit: "Ezekiel (1930), Methods of Correlation Analysis",
        csv: include_str!("data/cars.csv"),
        commands: &["REGRESS dist WITH speed"],
    },
    Example {
        id: "anscombe",
        title: "Anscombe's quartet",
        description: "Four data sets with the same line and r², and four different stories.",
        credit: "Anscombe (1973), The American Statistician 27",
        csv: include_str!("data/anscombe.csv"),
        commands: &[
            "REGRESS y1 WITH x1",
            "REGRESS y2 WITH x2",
            "REGRESS y3 WITH x3",
            "REGRESS y4 WITH x4",
        ],
    },
    Example {
        id: "mammals",
        title: "Brains and bodies",
        description: "62 mammals from shrew to elephant: logarithms straighten the cloud.",
        credit: "Allison and Cicchetti (1976), Science 194",
        csv: include_str!("data/mammals.csv"),
        commands: &["REGRESS brain_g WITH body_kg TX=log TY=log ID=species"],
    },
    Example {
        id: "phones",
        title: "Belgian phone calls",
        description: "Several years were recorded in the wrong unit; a robust fit sees past them.",
        credit: "Rousseeuw and Leroy (1987), Robust Regression and Outlier Detection",
        csv: include_str!("data/phones.csv"),
        commands: &["REGRESS calls WITH year TY=I"],
    },
    Example {
        id: "huron",
        title: "Level of Lake Huron",
        description: "A yearly series whose residuals follow one another.",
        credit: "Brockwell and Davis (1991), Time Series: Theory and Methods",
        csv: include_str!("data/huron.csv"),
        commands: &["REGRESS level_ft WITH year AC=Y"],
    },
    Example {
        id: "hills",
        title: "Scottish hill races",
        description: "Record times by distance and climb, with one that is an hour out.",
        credit: "Atkinson (1986), Statistical Science 1",
        csv: include_str!("data/hills.csv"),
        commands: &["MODEL minutes ~ miles + climb_ft ID=race"],
    },
    Example {
        id: "insulation",
        title: "Home insulation",
        description: "Weekly gas use by outside temperature, before and after: two slopes.",
        credit: "Whiteside, in Hand and others (1993), A Handbook of Small Data Sets",
        csv: include_str!("data/insulation.csv"),
        commands: &["MODEL gas ~ temperature * insulation"],
    },
    Example {
        id: "iris",
        title: "Iris flowers",
        description: "A slope that changes sign once the three species are told apart.",
        credit: "Anderson (1935); Fisher (1936), Annals of Eugenics 7",
        csv: include_str!("data/iris.csv"),
        commands: &["MODEL sepal_width ~ sepal_length THEN species"],
    },
    Example {
        id: "motor-trend",
        title: "Fuel economy",
        description: "Road tests of 32 cars from 1974: what costs miles to the gallon?",
        credit: "Henderson and Velleman (1981), Biometrics 37",
        csv: include_str!("data/motor-trend.csv"),
        commands: &["MODEL mpg ~ weight + horsepower + gearbox ID=car"],
    },
    Example {
        id: "trees",
        title: "Black cherry trees",
        description: "Timber volume from diameter and height: a power law in two variables.",
        credit: "Ryan, Joiner and Ryan (1976), The Minitab Student Handbook",
        csv: include_str!("data/trees.csv"),
        commands: &["MODEL log(volume) ~ log(diameter) + log(height)"],
    },
    Example {
        id: "longley",
        title: "US employment",
        description: "Six economic series that rise together: collinearity at its worst.",
        credit: "Longley (1967), Journal of the American Statistical Association 62",
        csv: include_str!("data/longley.csv"),
        commands: &["MODEL employed ~ ."],
    },
    Example {
        id: "cement",
        title: "Setting cement",
        description: "Which of four ingredients explain the heat given off? A stepwise classic.",
        credit: "Woods, Steinour and Starke (1932), Industrial and Engineering Chemistry 24",
        csv: include_str!("data/cement.csv"),
        commands: &["STEPWISE heat ~ . PIN=0.1 POUT=0.15"],
    },
    Example {
        id: "enzyme",
        title: "Enzyme kinetics",
        description: "A reaction rate that levels off: the Michaelis–Menten curve.",
        credit: "Treloar (1974), in Bates and Watts (1988), Nonlinear Regression Analysis and Its Applications",
        csv: include_str!("data/enzyme.csv"),
        commands: &["NONLINEAR rate = Vmax * concentration / (K + concentration)"],
    },
    Example {
        id: "census",
        title: "US population",
        description: "The censuses from 1790 to 1970: which growth curve fits best?",
        credit: "McNeil (1977), Interactive Data Analysis",
        csv: include_str!("data/census.csv"),
        commands: &["CURVES millions WITH year"],
    },
    Example {
        id: "births",
        title: "Low birth weight",
        description: "Risk factors among 189 mothers: a yes-or-no outcome.",
        credit: "Hosmer and Lemeshow (1989), Applied Logistic Regression",
        csv: include_str!("data/births.csv"),
        commands: &["LOGISTIC low_weight ~ mother_lb + smoker + hypertension"],
    },
];

/// A project file in `lessons/`. The page fetches it when it is chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lesson {
    /// Also the name of its file, without `.residua`.
    pub id: &'static str,
    pub title: &'static str,
    pub description: &'static str,
}

pub const LESSONS: &[Lesson] = &[
    Lesson {
        id: "least-squares",
        title: "Least squares",
        description: "What makes one line the best, and what r² counts.",
    },
    Lesson {
        id: "anscombe",
        title: "Look before you fit",
        description: "Anscombe's four data sets share every statistic, and nothing else.",
    },
    Lesson {
        id: "transformations",
        title: "Transformations",
        description: "Logarithms turn a hopeless cloud into a line, and a slope into a power.",
    },
    Lesson {
        id: "leverage",
        title: "Leverage and influence",
        description: "Which cases decide a fit, and what to do about them.",
    },
    Lesson {
        id: "dummy-variables",
        title: "Dummy variables",
        description: "Groups in a regression: two means, two lines, two slopes.",
    },
    Lesson {
        id: "collinearity",
        title: "Collinearity",
        description: "When predictors move together, the fit holds and the slopes do not.",
    },
    Lesson {
        id: "overfitting",
        title: "Overfitting",
        description: "A curve that fits better and better, and predicts worse and worse.",
    },
    Lesson {
        id: "stepwise-noise",
        title: "Stepwise on pure noise",
        description: "How to find a highly significant model where there is nothing.",
    },
];
