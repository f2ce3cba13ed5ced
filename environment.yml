# In a checkout: micromamba create -f environment.yml   (or: conda env create -f environment.yml)
name: proxgrade
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8
  - matplotlib-base>=3.8
  - nbgrader>=0.9.5,<0.10
  - numba>=0.60
  - numpy>=1.26
  - psutil>=5.9
  - scipy>=1.12
  - pip
  # pip adds the remaining, pure or prebuilt, dependencies that pyproject.toml lists.
  - pip:
      - --editable .
