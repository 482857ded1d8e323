# conda env create -f environment.yml && conda activate rpglab && rpglab lab notebooks
name: rpglab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9.18
  - ipython>=8
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.4
  - lark>=1.2
  - markdown-it-py>=3
  - matplotlib-base>=3.11 # the full package would bring Qt
  - nbconvert>=7.16
  - numpy>=2.0
  - odfpy>=1.4.1
  - openpyxl>=3.1
  - pandas>=2.2
  - pillow>=10
  - platformdirs>=4
  - pydantic>=2.11
  - pyyaml>=6
  - scipy>=1.15
  - tabulate>=0.10
  - tqdm>=4.66
  - typer>=0.16
  - voila>=0.5
  - wcwidth>=0.3 # also tabulate's `widechars` extra
  - pip
  - pip:
      - --editable . # this also brings chardet, which conda-forge has only in an older release
