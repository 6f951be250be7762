//! Plain text made safe for LaTeX.

const GREEK: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda \
    μmu νnu ξxi πpi ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta \
    ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega";
const SIGNS: &str =
    "≤leq ≥geq ≠neq ≈approx √surd ∞infty →rightarrow ←leftarrow ∑sum ∂partial ·cdot";

/// The command that a list of "αalpha βbeta" gives for a character.
fn command(list: &'static str, character: char) -> Option<&'static str> {
    list.split(' ').find_map(|entry| entry.strip_prefix(character))
}

fn counterpart(character: char, from: &str) -> Option<char> {
    "0123456789-".chars().nth(from.chars().position(|other| other == character)?)
}

/// Letters that pdfLaTeX lacks, such as Cyrillic, pass through for XeLaTeX or LuaLaTeX to set.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', character]),
            '\\' => escaped += "\\textbackslash{}",
            '~' => escaped += "\\textasciitilde{}",
            '^' => escaped += "\\textasciicircum{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            '`' => escaped += "\\textasciigrave{}",
            // Alone, these would be read as an option of the line break before them.
            '[' | ']' | '*' => escaped.extend(['{', character, '}']),
            '-' if escaped.ends_with('-') => escaped += "{}-",
            '−' => escaped += "$-$",
            _ if character.is_control() => escaped.push(' '),
            _ if character.is_ascii() => escaped.push(character),
            _ => escaped += &symbol(character).unwrap_or_else(|| character.into()),
        }
    }
    escaped
}

fn symbol(character: char) -> Option<String> {
    let named = command(GREEK, character).or_else(|| command(SIGNS, character));
    let maths = (named.map(|name| format!("\\{name}")))
        .or_else(|| counterpart(character, "⁰¹²³⁴⁵⁶⁷⁸⁹⁻").map(|sign| format!("^{{{sign}}}")))
        .or_else(|| counterpart(character, "₀₁₂₃₄₅₆₇₈₉₋").map(|sign| format!("_{{{sign}}}")))?;
    Some(format!("${maths}$"))
}
