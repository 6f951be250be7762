//! Compiles a formula and its derivatives into steps, and runs them a block of rows at a time.

use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::ops::Range;

use super::{Formula, Function, Operator};

/// Few enough that the registers of a typical formula stay in the first-level cache.
const BLOCK_ROWS: usize = 256;

/// One operation. Its operands are the positions of earlier steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    /// The number's bits, so that steps can be compared and shared.
    Constant(u64),
    Column(usize),
    Parameter(usize),
    Call(Function, usize),
    /// A function's derivative, from its argument and its value.
    Slope(Function, usize, usize),
    Binary(Operator, usize, usize),
    /// A product in which 0·∞ is 0: the limit that the chain rule needs in xᵇ at x = 0, or in the
    /// overflowing tail of a logistic curve.
    Chain(usize, usize),
}

/// A formula ready to run. Equal subexpressions are computed once, so derivatives cost little.
#[derive(Clone, Debug, Default)]
pub struct Program {
    steps: Vec<Step>,
    /// Whether each step differs from row to row.
    varies: Vec<bool>,
    value: usize,
    derivatives: Vec<usize>,
}

/// The results for some consecutive rows.
pub struct Block<'a> {
    pub rows: Range<usize>,
    program: &'a Program,
    registers: &'a [f64],
    width: usize,
}

impl Block<'_> {
    pub fn values(&self) -> &[f64] {
        self.register(self.program.value)
    }

    /// The derivative by the parameter at this position in the list given to [`Program::new`].
    pub fn derivative(&self, position: usize) -> &[f64] {
        self.register(self.program.derivatives[position])
    }

    fn register(&self, step: usize) -> &[f64] {
        &self.registers[step * self.width..][..self.rows.len()]
    }
}

impl Program {
    /// Compiles `formula` and its derivative by each of the parameters `by`.
    pub fn new(formula: &Formula, by: &[usize]) -> Self {
        let mut compiler = Compiler::default();
        let value = compiler.compile(formula);
        let derivatives =
            by.iter().map(|&parameter| compiler.differentiate(value, parameter)).collect();
        Self { value, derivatives, ..compiler.program }
    }

    /// Evaluates the first `rows` rows, and hands each block of them to `visit` in order.
    pub fn run(
        &self,
        columns: &[&[f64]],
        parameters: &[f64],
        rows: usize,
        mut visit: impl FnMut(&Block),
    ) {
        let width = rows.min(BLOCK_ROWS);
        let mut registers = vec![0.0; self.steps.len() * width];
        for start in (0..rows).step_by(BLOCK_ROWS) {
            let rows = start..rows.min(start + width);
            for (position, (&step, &varies)) in self.steps.iter().zip(&self.varies).enumerate() {
                let (earlier, rest) = registers.split_at_mut(position * width);
                let operand = |step: usize| &earlier[step * width..];
                let output = &mut rest[..rows.len()];
                if varies {
                    execute(step, operand, columns, parameters, start, output);
                } else if start == 0 {
                    execute(step, operand, columns, parameters, start, &mut output[..1]);
                    let value = output[0];
                    output.fill(value);
                }
            }
            visit(&Block { rows, program: self, registers: &registers, width });
        }
    }
}

fn execute<'a>(
    step: Step,
    operand: impl Fn(usize) -> &'a [f64],
    columns: &[&[f64]],
    parameters: &[f64],
    start: usize,
    output: &mut [f64],
) {
    // Each arm is a loop of its own, so that the compiler vectorises the arithmetic ones.
    macro_rules! each {
        ($left:expr, $right:expr, $operation:expr) => {
            for ((slot, &a), &b) in output.iter_mut().zip(operand($left)).zip(operand($right)) {
                *slot = $operation(a, b);
            }
        };
    }
    match step {
        Step::Constant(bits) => output.fill(f64::from_bits(bits)),
        Step::Parameter(index) => output.fill(parameters[index]),
        Step::Column(index) => output.copy_from_slice(&columns[index][start..][..output.len()]),
        Step::Call(Function::Exp, x) => each!(x, x, |x, _| libm::exp(x)),
        Step::Call(function, x) => each!(x, x, |x, _| function.apply(x)),
        Step::Slope(function, x, y) => each!(x, y, |x, y| function.slope(x, y)),
        Step::Binary(Operator::Add, a, b) => each!(a, b, |a, b| a + b),
        Step::Binary(Operator::Subtract, a, b) => each!(a, b, |a, b| a - b),
        Step::Binary(Operator::Multiply, a, b) => each!(a, b, |a, b| a * b),
        Step::Binary(Operator::Divide, a, b) => each!(a, b, |a, b| a / b),
        Step::Binary(Operator::Power, a, b) => each!(a, b, |a, b| Operator::Power.apply(a, b)),
        Step::Chain(a, b) => each!(a, b, chain),
    }
}

#[inline]
fn chain(a: f64, b: f64) -> f64 {
    if (a == 0.0) | (b == 0.0) { 0.0 } else { a * b }
}

#[derive(Default)]
struct Compiler {
    program: Program,
    positions: BTreeMap<Step, usize>,
}

impl Compiler {
    fn push(&mut self, step: Step) -> usize {
        let Program { steps, varies, .. } = &mut self.program;
        *self.positions.entry(step).or_insert_with(|| {
            varies.push(match step {
                Step::Constant(_) | Step::Parameter(_) => false,
                Step::Column(_) => true,
                Step::Call(_, x) | Step::Slope(_, x, _) => varies[x],
                Step::Binary(_, a, b) | Step::Chain(a, b) => varies[a] || varies[b],
            });
            steps.push(step);
            steps.len() - 1
        })
    }

    fn constant(&mut self, value: f64) -> usize {
        self.push(Step::Constant(value.to_bits()))
    }

    fn is(&self, position: usize, value: f64) -> bool {
        self.program.steps[position] == Step::Constant(value.to_bits())
    }

    fn binary(&mut self, operator: Operator, a: usize, b: usize) -> usize {
        let steps = &self.program.steps;
        if let (Step::Constant(a), Step::Constant(b)) = (steps[a], steps[b]) {
            return self.constant(operator.apply(f64::from_bits(a), f64::from_bits(b)));
        }
        match operator {
            Operator::Power if self.is(b, 1.0) => a,
            Operator::Power if self.is(b, 2.0) => self.binary(Operator::Multiply, a, a),
            Operator::Power if self.is(b, 3.0) => {
                let square = self.binary(Operator::Multiply, a, a);
                self.binary(Operator::Multiply, square, a)
            }
            _ => self.push(Step::Binary(operator, a, b)),
        }
    }

    fn negate(&mut self, position: usize) -> usize {
        let minus_one = self.constant(-1.0);
        self.binary(Operator::Multiply, minus_one, position)
    }

    fn chain(&mut self, outer: usize, inner: usize) -> usize {
        if self.is(inner, 1.0) { outer } else { self.push(Step::Chain(outer, inner)) }
    }

    fn compile(&mut self, formula: &Formula) -> usize {
        match formula {
            Formula::Constant(value) => self.constant(*value),
            Formula::Column(index) => self.push(Step::Column(*index)),
            Formula::Parameter(index) => self.push(Step::Parameter(*index)),
            Formula::Negate(inner) => {
                let inner = self.compile(inner);
                self.negate(inner)
            }
            Formula::Call(function, argument) => {
                let argument = self.compile(argument);
                self.push(Step::Call(*function, argument))
            }
            Formula::Binary(operator, left, right) => {
                let (left, right) = (self.compile(left), self.compile(right));
                self.binary(*operator, left, right)
            }
        }
    }

    /// Forward differentiation of the steps up to `value`; `None` stands for an exact zero.
    fn differentiate(&mut self, value: usize, parameter: usize) -> usize {
        let mut slopes: Vec<Option<usize>> = Vec::with_capacity(value + 1);
        for this in 0..=value {
            slopes.push(match self.program.steps[this] {
                Step::Parameter(index) if index == parameter => Some(self.constant(1.0)),
                Step::Call(Function::Exp, x) => slopes[x].map(|inner| self.chain(this, inner)),
                Step::Call(function, x) => slopes[x].map(|inner| {
                    let outer = self.push(Step::Slope(function, x, this));
                    self.chain(outer, inner)
                }),
                Step::Binary(operator, a, b) => {
                    let left = slopes[a].map(|da| self.through_left(operator, a, b, da));
                    let right = slopes[b].map(|db| self.through_right(operator, a, b, this, db));
                    match (left, right) {
                        (Some(left), Some(right)) => Some(self.binary(Operator::Add, left, right)),
                        _ => left.or(right),
                    }
                }
                _ => None,
            });
        }
        slopes[value].unwrap_or_else(|| self.constant(0.0))
    }

    /// How `a ∘ b` changes when `a` changes by `da`.
    fn through_left(&mut self, operator: Operator, a: usize, b: usize, da: usize) -> usize {
        match operator {
            Operator::Add | Operator::Subtract => da,
            Operator::Multiply => self.chain(b, da),
            Operator::Divide => self.binary(Operator::Divide, da, b),
            Operator::Power => {
                let one = self.constant(1.0);
                let lowered = self.binary(Operator::Subtract, b, one);
                let power = self.binary(Operator::Power, a, lowered);
                let outer = self.chain(power, b);
                self.chain(outer, da)
            }
        }
    }

    /// How `this = a ∘ b` changes when `b` changes by `db`.
    fn through_right(
        &mut self,
        operator: Operator,
        a: usize,
        b: usize,
        this: usize,
        db: usize,
    ) -> usize {
        match operator {
            Operator::Add => db,
            Operator::Subtract => self.negate(db),
            Operator::Multiply => self.chain(a, db),
            Operator::Divide => {
                let relative = self.binary(Operator::Divide, db, b);
                let change = self.chain(this, relative);
                self.negate(change)
            }
            Operator::Power => {
                let log = self.push(Step::Call(Function::Log, a));
                let outer = self.chain(this, log);
                self.chain(outer, db)
            }
        }
    }
}
