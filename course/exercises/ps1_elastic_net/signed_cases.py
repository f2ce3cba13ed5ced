"""The ways to go wrong in solving for a weight whose sign is assumed."""

from grader.exercises import Mistake

from .updates import BOTTOM, L1, L2, ODD_RIDGES, ODD_THRESHOLDS


def case_mistakes(sign: int) -> list[Mistake]:
    towards, away, beyond, short = ("-", "+", ">", "<") if sign > 0 else ("+", "-", "<", ">")
    edge = "" if sign > 0 else "-"
    top, condition = f"(rho {towards} {L1})", f"rho {beyond} {edge}{L1}"
    value = f"{top} / {BOTTOM}"
    return [
        Mistake(
            "slope-sign",
            "The lasso term pushes your weight away from zero. What is the slope of |w| on this "
            "side, and what happens to it when it crosses the equals sign?",
            (f"(rho {away} {L1}) / {BOTTOM}", condition),
            (f"(rho {away} {L1}) / {BOTTOM}", f"rho {away} {L1} {beyond} 0"),
        ),
        Mistake(
            "wrong-sign",
            "The size is right, but the sign is not the one that this case assumes.",
            (f"-{value}", condition),
        ),
        Mistake(
            "rho-sign",
            "ρ has the wrong sign. Compare with your derivative in 3.1, and follow it across "
            "the equals sign.",
            (f"(-rho {towards} {L1}) / {BOTTOM}", f"-rho {beyond} {edge}{L1}"),
        ),
        Mistake(
            "wrong-divisor",
            "The top is right, but the divisor is not. What multiplies w in your derivative?",
            (f"{top} {BOTTOM}", condition),
            *(
                (f"{top} / (1 + {ridge})", condition)
                for ridge in (f"-{L2}", "lam - alpha", "1 - alpha", *ODD_RIDGES)
            ),
        ),
        Mistake(
            "divisor-in-condition",
            "The divisor is positive, so it cannot change the sign of your value. Does it belong "
            "in the condition?",
            (value, f"rho {beyond} {edge}{L1} / {BOTTOM}"),
            (value, f"rho {beyond} {edge}{L1} {BOTTOM}"),
        ),
        Mistake(
            "no-divisor",
            "You have not finished solving for w. What multiplies it in your equation?",
            (top, condition),
            (f"{top} / ({L2})", condition),
        ),
        Mistake(
            "lasso-lost",
            "The lasso term has had no effect. What slope does h add on this side?",
            (f"rho / {BOTTOM}", condition),
        ),
        Mistake(
            "wrong-share",
            "A penalty has the wrong share of λ. Read both coefficients off g and h again.",
            (f"(rho {towards} lam) / {BOTTOM}", f"rho {beyond} {edge}lam"),
            (f"(rho {towards} {L2}) / (1 + {L1})", f"rho {beyond} {edge}{L2}"),
            *(
                (f"(rho {towards} ({by})) / {BOTTOM}", f"rho {beyond} {edge}({by})")
                for by in ("alpha", f"{L1} / 2", *ODD_THRESHOLDS)
            ),
            (f"(rho {towards} lam) / (1 + lam)", f"rho {beyond} {edge}lam"),
            (f"{top} / (1 + lam)", condition),
            (f"{top} / (1 + {L1})", condition),
        ),
        Mistake(
            "factor-two",
            "The ridge term is off by a factor of 2. Compare with your derivative in 3.1.",
            (f"{top} / (1 + 2 {L2})", condition),
            (f"{top} / (1 + {L2} / 2)", condition),
        ),
        Mistake(
            "brackets",
            "The pieces are there, but grouped wrongly. Check what each pair of brackets holds.",
            (f"rho {towards} {L1} / {BOTTOM}", condition),
            (f"rho / {BOTTOM} {towards} {L1}", condition),
            (f"{top} / 1 + {L2}", condition),
        ),
        Mistake(
            "sign-of-rho-only",
            "The sign of ρ is not enough. When does your own value for w have the assumed sign?",
            (value, f"rho {beyond} 0"),
        ),
        Mistake(
            "both-sides",
            "Your condition also holds where the weight has the other sign. Keep to this side.",
            (value, f"|rho| > {L1}"),
        ),
        Mistake(
            "wrong-boundary",
            "The boundary is on the wrong side of zero. Where does your value for w cross zero?",
            (value, f"rho {away} {L1} {beyond} 0"),
            (value, f"rho {away} {L1} {short} 0"),
        ),
        Mistake(
            "reversed",
            "The boundary is right, but this is the other side of it.",
            (value, f"rho {short} {edge}{L1}"),
        ),
    ]
