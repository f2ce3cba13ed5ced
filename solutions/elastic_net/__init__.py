"""The Elastic Net: its formulas, three solvers and their certificate."""
