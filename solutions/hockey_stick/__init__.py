"""The leaky hockey stick classifier (LHSC) of Kwon and Zou, JMLR 24 (2023)."""
