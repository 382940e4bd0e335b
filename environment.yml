# Depuis ce dossier : conda env create -f environment.yml, puis conda activate dicos
name: dicos
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - ipywidgets>=8.1,<9
  - jupyterlab>=4.2,<5
  - nbgrader>=0.9.5,<0.10
  - nbval>=0.11,<0.12
  - pytest>=8,<10
  - pip
  - pip:
      # Dicos, et le reste de ce que demande pyproject.toml : le bac à sable, JupyterLab en français…
      - --editable .
