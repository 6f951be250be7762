//! An expression as LaTeX and as a spreadsheet formula.

use crate::output::tex;
use crate::{Equation, Expr, Operator, exact, quote_text, significant};

impl Equation {
    /// For maths mode, with rounded numbers.
    pub fn latex(&self) -> String {
        format!("{} = {}", latex(&self.left, self.digits), latex(&self.right, self.digits))
    }
}

impl Expr {
    /// A formula at full precision, with `cell` giving the reference that stands for each name.
    pub fn spreadsheet_formula(&self, cell: &dyn Fn(&str) -> String) -> String {
        format!("={}", formula(self, cell))
    }
}

fn latex(expr: &Expr, digits: usize) -> String {
    let latex = |expr: &Expr| latex(expr, digits);
    let operand = |expr: &Expr, least: u8| match latex(expr) {
        text if expr.precedence() < least => format!("\\left({text}\\right)"),
        text => text,
    };
    match expr {
        Expr::Number(value) => {
            let digits = significant(*value, digits).replace('−', "-");
            match digits.split_once('e') {
                Some((mantissa, power)) => format!("{mantissa} \\times 10^{{{power}}}"),
                None => digits,
            }
        }
        Expr::Name(name) if name == "pi" => "\\pi".into(),
        Expr::Name(name) if name.len() == 1 && name.starts_with(char::is_alphabetic) => {
            name.clone()
        }
        Expr::Name(text) | Expr::Text(text) => format!("\\textrm{{{}}}", tex::escape(text)),
        Expr::Negate(inner) => format!("-{}", operand(inner, Expr::NEGATE + 1)),
        Expr::Not(inner) => format!("\\lnot {}", operand(inner, Expr::NEGATE)),
        Expr::Binary(Operator::Divide, above, below) => {
            format!("\\frac{{{}}}{{{}}}", latex(above), latex(below))
        }
        Expr::Binary(Operator::Power, base, exponent) => {
            // A number may itself end in a power of ten.
            let simple = !latex(base).contains('^');
            let least = if simple { Operator::Power.precedence() + 1 } else { u8::MAX };
            format!("{}^{{{}}}", operand(base, least), latex(exponent))
        }
        Expr::Binary(operator, left, right) => {
            let sign = match operator {
                Operator::Or => "\\lor",
                Operator::And => "\\land",
                Operator::NotEqual => "\\neq",
                Operator::LessOrEqual => "\\leq",
                Operator::GreaterOrEqual => "\\geq",
                Operator::Multiply => "\\cdot",
                other => other.symbol(),
            };
            let level = operator.precedence();
            format!("{} {sign} {}", operand(left, level), operand(right, level + 1))
        }
        Expr::Call(function, arguments) => {
            let inner = arguments.iter().map(latex).collect::<Vec<_>>().join(", ");
            let name = match function.as_str() {
                "sqrt" => return format!("\\sqrt{{{inner}}}"),
                "abs" => return format!("\\left|{inner}\\right|"),
                "log" => "\\ln".into(),
                "log10" | "log2" => format!("\\log_{{{}}}", &function[3..]),
                "exp" | "sin" | "cos" | "tan" | "sinh" | "cosh" | "tanh" => format!("\\{function}"),
                other => format!("\\mathrm{{{}}}", tex::escape(other)),
            };
            format!("{name}\\left({inner}\\right)")
        }
    }
}

fn formula(expr: &Expr, cell: &dyn Fn(&str) -> String) -> String {
    let whole = |expr: &Expr| formula(expr, cell);
    let operand = |expr: &Expr, least: u8| match whole(expr) {
        text if expr.precedence() < least => format!("({text})"),
        text => text,
    };
    // Spreadsheets read -x^2 as (-x)^2 and a^b^c from the left, so both get brackets.
    let above_power = Operator::Power.precedence() + 1;
    match expr {
        Expr::Number(value) => exact(*value).to_uppercase(),
        Expr::Name(name) => cell(name),
        Expr::Text(text) => quote_text(text),
        Expr::Negate(inner) => format!("-{}", operand(inner, above_power)),
        Expr::Not(inner) => format!("NOT({})", whole(inner)),
        Expr::Binary(Operator::And, a, b) => format!("AND({},{})", whole(a), whole(b)),
        Expr::Binary(Operator::Or, a, b) => format!("OR({},{})", whole(a), whole(b)),
        Expr::Binary(operator, left, right) => {
            let level = operator.precedence();
            let left =
                operand(left, if *operator == Operator::Power { above_power } else { level });
            format!("{left}{}{}", operator.symbol(), operand(right, level + 1))
        }
        Expr::Call(function, arguments) => {
            let inner = arguments.iter().map(whole).collect::<Vec<_>>().join(",");
            match (function.as_str(), arguments.len()) {
                ("log", _) => format!("LN({inner})"),
                ("log2", _) => format!("LOG({inner},2)"),
                ("floor", _) => format!("INT({inner})"),
                ("ceil", _) => format!("(-INT(-({inner})))"),
                ("round", 1) => format!("ROUND({inner},0)"),
                ("Φ" | "pnorm" | "normal", _) => format!("NORMSDIST({inner})"),
                _ => format!("{}({inner})", function.to_uppercase()),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bell() -> Expr {
        let square = Expr::name("a_b").shifted(-2.0).binary(Operator::Power, Expr::Number(2.0));
        let curve = Expr::call("exp", Expr::Negate(Box::new(square)));
        Expr::linear([(1.234_567_8e-9, None), (-3.0, Some(curve))])
    }

    #[test]
    fn latex_escapes_names_and_sets_powers_of_ten() {
        assert_eq!(
            Equation::new("", Expr::call("log", Expr::name("y")), bell()).latex(),
            r"\ln\left(y\right) = 1.235 \times 10^{-9} - 3 \cdot \exp\left(-\left(\textrm{a\_b} - 2\right)^{2}\right)"
        );
    }

    #[test]
    fn a_formula_brackets_a_negated_power() {
        assert_eq!(
            bell().spreadsheet_formula(&|_| "B2".into()),
            "=1.2345678E-9-3*EXP(-((B2-2)^2))"
        );
    }
}
