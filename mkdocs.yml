site_name: narrative-spacy
site_description: Learn scripts from English text with spaCy
use_directory_urls: false  # so that site/index.html opens without a server

# The hook lays the site out like the repository, so these paths start from its root.
hooks: [docs/site_hooks.py]
exclude_docs: |
  *.py
  __pycache__/

nav:
  - Overview: README.md
  - docs/tutorial.md
  - One text:
      - docs/components.md
      - docs/events.md
      - docs/coreference.md
      - docs/cast.md
      - docs/predictions.md
  - A corpus:
      - docs/corpora.md
      - docs/scripts.md
      - docs/tables.md
  - Models:
      - docs/training.md
      - docs/methods.md
      - docs/evaluation.md
      - docs/model-card.md
      - data/tellings/README.md
  - docs/results.md
  - Reference:
      - docs/api.md
      - docs/cli.md
      - docs/formats.md
  - docs/contributing.md
  - CHANGELOG.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false  # the pages load nothing from other hosts
  features: [content.code.copy, navigation.footer, navigation.sections]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            filters: ["!^_", "!^FIELDS$"]
            heading_level: 3
            members_order: source
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_root_full_path: false
            show_root_heading: true
            show_signature_annotations: true
            show_source: false
