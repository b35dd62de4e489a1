title: "narrative-spacy"
description: >-
  From text to an evaluated script model, the papers' tables, and the bundled weights.
  Run `spacy project run WORKFLOW pipelines --vars.NAME VALUE`. A relative path starts from this folder.

vars:
  corpus: "../data/tellings/train.jsonl"
  out: "../data"
  parser: "en_core_web_md"
  coref: "auto"
  protocol: "all"
  options: ""  # more options for `extract`
  books: "../data/lang/books"
  litbank: "../data/litbank"
  litbank_events: "../data/litbank-events"
  gum: "../data/gum"
  gum_dev: "../data/gum-dev"
  litbank_dev: "../data/litbank-dev"
  wordnet: "/usr/share/wordnet"
  gap: "../data/gap-development.tsv"
  novels: "../data/pdnc.jsonl"
  tne: "../data/tne.jsonl"
  coreferee_parser: "en_core_web_trf"
  stories: "../data/stories"  # the corpora that docs/model-card.md names
  reader_novels: "../data/novels"
  bundled_model: "../narrative_spacy/bundled/model"

# Andrew Lang's twelve Fairy Books, as Project Gutenberg serves them.
assets:
  - dest: "../data/lang/books/503-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Blue-Fairy-Book_503/4d594f378f0dcaa61acc1791fafc6e6b0053ea41/503-0.txt"
    checksum: "05a2e53751c54b964ccf9f1ef3f12976"
  - dest: "../data/lang/books/3282-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Brown-Fairy-Book_3282/5425572193b88ef56c5ce5606c1e026849d2115a/3282-0.txt"
    checksum: "eab49ab58f3d83c593eba6e76ef0252f"
  - dest: "../data/lang/books/2435-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Crimson-Fairy-Book_2435/618e9523c383a74e98c6f2689977805040c6bdcc/2435-0.txt"
    checksum: "0181d066c1925c2a4773a6d29de6ad4c"
  - dest: "../data/lang/books/7277-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Green-Fairy-Book_7277/1177d3ea0e15d8792db31d20d817e182423ee098/7277-0.txt"
    checksum: "610baeab634e6096bd209ad305f6be45"
  - dest: "../data/lang/books/6746-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Grey-Fairy-Book_6746/d75f3b67d95c26d0cde396bbaa7464cd1539e5de/6746-0.txt"
    checksum: "0145a17010e2b670f44a8cb0b6d5775a"
  - dest: "../data/lang/books/3454-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Lilac-Fairy-Book_3454/42d696e1138c9c97ba3dc020120a0bc4f65730b7/3454-0.txt"
    checksum: "6d76aea3cc4eb51cb8bdadc0c8a56159"
  - dest: "../data/lang/books/27826-8.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Olive-Fairy-Book_27826/273db9b9f04fa417e62f24617b9ef848e9ca2335/27826-8.txt"
    checksum: "670670987c5e25430cc1ce52ffc36018"
  - dest: "../data/lang/books/3027-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Orange-Fairy-Book_3027/8bd06a349284a292eece65bf73b4e0df736e8d58/3027-0.txt"
    checksum: "e8a282a56f8e8aa024a435b7c86f5250"
  - dest: "../data/lang/books/5615-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Pink-Fairy-Book_5615/a718502a8b3fee1546f79c7d2a37c332c5a0a849/5615-0.txt"
    checksum: "0a443b6580a21dc36e15e9457ae49b50"
  - dest: "../data/lang/books/540-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Red-Fairy-Book_540/d18e647375b7ea35355d72a032ea925b32b77e47/540-0.txt"
    checksum: "8384afa2da308daa5a729760f217881d"
  - dest: "../data/lang/books/641-0.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Violet-Fairy-Book_641/7b50a1ff03d5f53aeca921214ffc49aa86f46a57/641-0.txt"
    checksum: "102ad01a27c9fc797502bc8ae7136059"
  - dest: "../data/lang/books/640.txt"
    url: "https://raw.githubusercontent.com/GITenberg/The-Yellow-Fairy-Book_640/9bf7714268e5d590d187e52b766ddec1a1ba1936/640.txt"
    checksum: "b1cb9a3b8c967bbfb51a46581dd23aa0"
  # The gap reader's novels, which `spacy project assets --extra` fetches.
  - dest: "../data/novels"
    extra: true
    git:
      repo: "https://github.com/computationalstylistics/100_english_novels"
      branch: "master"
      path: "corpus"

workflows:
  all: [extract, split, train, evaluate]
  reproduce: [split-tales, extract-tales, grid]
  bundle: [split-tales, extract-tales, extract-stories, pretrain-bundled, train-bundled, evaluate-bundled]
  reader: [split-tales, extract-tales, extract-stories, pretrain-reader, train-reader]

commands:
  - name: extract
    help: "Texts to chain shards. It resumes, and skips what is done."
    script:
      - >-
        python -m narrative_spacy extract "${vars.corpus}" -o "${vars.out}/chains"
        --parser "${vars.parser}" --coref "${vars.coref}" ${vars.options}

  - name: split
    help: "Train, dev and test chains, by document"
    script:
      - python -m narrative_spacy split "${vars.out}/chains" -o "${vars.out}/split"
    deps: ["${vars.out}/chains"]
    outputs: ["${vars.out}/split"]

  - name: train
    help: "A script model from the training chains"
    script:
      - >-
        python -m narrative_spacy train "${vars.out}/split/train" -o "${vars.out}/model"
        --protocol "${vars.protocol}"
    deps: ["${vars.out}/split/train"]
    outputs: ["${vars.out}/model"]

  - name: evaluate
    help: "The cloze test on the test chains"
    script:
      - python -m narrative_spacy evaluate "${vars.out}/model" "${vars.out}/split/test"
    no_skip: true

  - name: scripts
    help: "The scripts of the chains, with their passages in scripts.html"
    script:
      - python -m narrative_spacy scripts "${vars.out}/chains" --html "${vars.out}/scripts.html"
    no_skip: true

  - name: tables
    help: "The events, characters, mentions and quotes of the chains, as CSV files"
    script:
      - python -m narrative_spacy export "${vars.out}/chains" --table events -o "${vars.out}/events.csv"
      - python -m narrative_spacy export "${vars.out}/chains" --table characters -o "${vars.out}/characters.csv"
      - python -m narrative_spacy export "${vars.out}/chains" --table mentions -o "${vars.out}/mentions.csv"
      - python -m narrative_spacy export "${vars.out}/chains" --table quotes -o "${vars.out}/quotes.csv"
    no_skip: true

  - name: build-lexicon
    help: "The resolver's lexicon, from WordNet 3.0 and en_core_web_lg. Then train the resolver again."
    script:
      - python -m scripts.build_lexicon "${vars.wordnet}"

  - name: build-senses
    help: "The verbs' senses that scripts use to find paraphrases, from WordNet 3.0"
    script:
      - python -m scripts.build_senses "${vars.wordnet}"

  - name: split-tales
    help: "Lang's books to one tale a line"
    script:
      - python -m narrative_spacy split-tales "${vars.books}" -o "${vars.out}/lang/tales.jsonl"
    deps: ["${vars.books}"]
    outputs: ["${vars.out}/lang/tales.jsonl"]

  - name: extract-tales
    help: "The tales to chain shards"
    script:
      - >-
        python -m narrative_spacy extract "${vars.out}/lang/tales.jsonl" -o "${vars.out}/lang/chains"
        --parser "${vars.parser}" --coref "${vars.coref}" --overwrite

  - name: grid
    help: "The papers' tables on the tales, as report.html and report.json"
    script:
      - python -m narrative_spacy grid "${vars.out}/lang/chains" -o "${vars.out}/lang/report"
    deps: ["${vars.out}/lang/chains"]
    outputs: ["${vars.out}/lang/report"]

  - name: train-coref
    help: "Weights for the built-in resolver, from the labels that docs/model-card.md names"
    script:
      - >-
        python -m narrative_spacy train-coref "${vars.litbank}" "${vars.gum}"
        labels/tales.jsonl "${vars.gap}" "${vars.novels}"
        --texts "${vars.out}/lang/tales.jsonl" --texts "${vars.stories}/gutenberg.jsonl.gz"
        -o "${vars.out}/coref.npz"

  - name: train-encoder
    help: "The bundled adapters and ranker of the transformer encoder. It resumes from its checkpoint."
    script:
      - >-
        python -m scripts.coref_encoder.train --litbank "${vars.litbank}" --gum "${vars.gum}"
        --gap "${vars.gap}" --tne "${vars.tne}" --novels "${vars.novels}"
        --texts "${vars.out}/lang/tales.jsonl" --texts "${vars.stories}/gutenberg.jsonl.gz"
        --texts "${vars.stories}/wikinews.jsonl.gz" --checkpoint "${vars.out}/encoder.pt"
        -o ../narrative_spacy/bundled/coref-transformer.npz

  - name: train-small-encoder
    help: "The bundled small encoder, from text that the transformer encoder labels. It resumes."
    script:
      - >-
        python -m scripts.small_encoder parse "${vars.out}/small-encoder"
        --litbank "${vars.litbank}" --gum "${vars.gum}" --gap "${vars.gap}" --tne "${vars.tne}"
        --novels "${vars.novels}" --texts "${vars.out}/lang/tales.jsonl"
        --texts "${vars.stories}/gutenberg.jsonl.gz" --texts "${vars.stories}/wikinews.jsonl.gz"
        --corpus "${vars.stories}/gutenberg.jsonl.gz" --words 3900000
        --corpus "${vars.stories}/wikinews.jsonl.gz" --words 1500000
        --corpus "${vars.stories}/wikipedia-plots.jsonl.gz" --words 850000
        --corpus "${vars.stories}/rocstories.jsonl.gz" --words 500000
        --corpus "${vars.stories}/mcscript.jsonl.gz" --words 250000
        --corpus ../data/tellings/train.jsonl --words 60000
      - python -m scripts.small_encoder label "${vars.out}/small-encoder"
      - >-
        python -m scripts.small_encoder train "${vars.out}/small-encoder"
        -o ../narrative_spacy/bundled/coref-small.npz

  - name: fit-confidence
    help: "The bundled weights of the confidence. Run it again after any change to the default resolver."
    script:
      - >-
        python -m scripts.fit_confidence --gum "${vars.gum}" --novels "${vars.novels}"
        --texts "${vars.out}/lang/tales.jsonl" --texts "${vars.stories}/gutenberg.jsonl.gz"
        --texts "${vars.stories}/wikinews.jsonl.gz" --dev "${vars.gum_dev}" --dev "${vars.litbank_dev}"

  - name: train-coreferee
    help: "Weights for coreferee, from LitBank's training files as vars.coreferee_parser parses them"
    script:
      - >-
        python -m narrative_spacy train-coreferee "${vars.litbank}" -o "${vars.out}/coreferee"
        --parser "${vars.coreferee_parser}"

  - name: train-realis
    help: "The bundled classifier of realis events, from LitBank's training split and model-labelled news"
    script:
      - >-
        python -m narrative_spacy train-realis "${vars.litbank_events}"
        labels/realis/news-train.jsonl --texts "${vars.stories}/wikinews.jsonl.gz"
        -o ../narrative_spacy/bundled/realis.npz

  - name: extract-stories
    help: "The bundled model's other corpora to shards, with a tenth of each held out"
    script:
      - python -m narrative_spacy extract "${vars.stories}/gutenberg.jsonl.gz" -o "${vars.out}/bundled/gutenberg/chains" --overwrite
      - python -m narrative_spacy split "${vars.out}/bundled/gutenberg/chains" -o "${vars.out}/bundled/gutenberg/split" --dev 0
      - python -m narrative_spacy extract "${vars.stories}/rocstories.jsonl.gz" -o "${vars.out}/bundled/rocstories/chains" --overwrite
      - python -m narrative_spacy split "${vars.out}/bundled/rocstories/chains" -o "${vars.out}/bundled/rocstories/split" --dev 0
      - python -m narrative_spacy extract "${vars.stories}/mcscript.jsonl.gz" -o "${vars.out}/bundled/mcscript/chains" --overwrite
      - python -m narrative_spacy split "${vars.out}/bundled/mcscript/chains" -o "${vars.out}/bundled/mcscript/split" --dev 0
      - python -m narrative_spacy extract "${vars.stories}/wikipedia-plots.jsonl.gz" -o "${vars.out}/bundled/wikipedia-plots/chains" --overwrite
      - python -m narrative_spacy split "${vars.out}/bundled/wikipedia-plots/chains" -o "${vars.out}/bundled/wikipedia-plots/split" --dev 0
      - python -m narrative_spacy extract "${vars.stories}/wikinews.jsonl.gz" -o "${vars.out}/bundled/wikinews/chains" --overwrite
      - python -m narrative_spacy split "${vars.out}/bundled/wikinews/chains" -o "${vars.out}/bundled/wikinews/split" --dev 0
      - python -m narrative_spacy extract ../data/tellings/train.jsonl -o "${vars.out}/bundled/tellings/chains" --overwrite
      - sh -c 'gzip -dc "${vars.stories}/rocstories.jsonl.gz" | tail -n 19756 > "${vars.out}/bundled/last-rocstories.jsonl"'
      - python -m narrative_spacy extract "${vars.out}/bundled/last-rocstories.jsonl" -o "${vars.out}/bundled/last-rocstories/chains" --overwrite
      - python -m narrative_spacy split "${vars.out}/bundled/last-rocstories/chains" -o "${vars.out}/bundled/last-rocstories/split" --dev 0

  - name: pretrain-bundled
    help: "The first stage of the bundled model, on stories"
    script:
      - >-
        python -m narrative_spacy train "${vars.out}/lang/chains"
        "${vars.out}/bundled/gutenberg/split/train"
        "${vars.out}/bundled/rocstories/split/train"
        "${vars.out}/bundled/mcscript/split/train"
        "${vars.out}/bundled/wikipedia-plots/split/train"
        -o "${vars.out}/bundled/first-model" --min-count 10 --max-length 6 --max-size 3 --min-support 10 --rounds 7

  - name: train-bundled
    help: "The second stage of the bundled model, which adds news and the tellings"
    script:
      - >-
        python -m narrative_spacy train "${vars.out}/lang/chains"
        "${vars.out}/bundled/last-rocstories/split/train"
        "${vars.out}/bundled/mcscript/split/train"
        "${vars.out}/bundled/wikinews/split/train"
        "${vars.out}/bundled/tellings/chains"
        --start-from "${vars.out}/bundled/first-model"
        -o "${vars.bundled_model}" --min-count 6 --max-length 6 --max-size 3 --min-support 6 --rounds 2

  - name: evaluate-bundled
    help: "The bundled model on the held-out tenths of its second stage"
    script:
      - python -m narrative_spacy evaluate "${vars.bundled_model}" "${vars.out}/bundled/last-rocstories/split/test"
      - python -m narrative_spacy evaluate "${vars.bundled_model}" "${vars.out}/bundled/mcscript/split/test"
      - python -m narrative_spacy evaluate "${vars.bundled_model}" "${vars.out}/bundled/wikinews/split/test"

  - name: pretrain-reader
    help: "The first stage of the reader: typed gaps in fiction. It resumes from its checkpoint."
    script:
      - >-
        python -m scripts.reader.build
        "${vars.reader_novels}" --passes 1
        "${vars.stories}/gutenberg.jsonl.gz" --passes 1
        "${vars.out}/lang/tales.jsonl" --passes 1
        "${vars.stories}/wikipedia-plots.jsonl.gz" --passes 1
        "${vars.stories}/rocstories.jsonl.gz" --passes 3
        "${vars.stories}/mcscript.jsonl.gz" --passes 5
        --leave-out reader-left-out.txt --checkpoint "${vars.out}/reader-1.pt"
        -o "${vars.out}/reader-1.npz"

  - name: train-reader
    help: "The reader's second stage, on news and the tellings, and its third, for next events"
    script:
      - >-
        python -m scripts.reader.build --start-from "${vars.out}/reader-1.npz"
        "${vars.stories}/wikinews.jsonl.gz" --passes 2
        ../data/tellings/train.jsonl --passes 2
        "${vars.stories}/gutenberg.jsonl.gz" --passes 0.2
        "${vars.stories}/mcscript.jsonl.gz" --passes 0.5
        --leave-out reader-left-out.txt --checkpoint "${vars.out}/reader-2.pt"
        -o "${vars.out}/reader-2.npz"
      - >-
        python -m scripts.reader.build_scenes "${vars.out}/reader-2.npz"
        --texts ../data/tellings/train.jsonl --chains "${vars.out}/bundled/tellings/chains" --passes 6
        --texts "${vars.stories}/mcscript.jsonl.gz" --chains "${vars.out}/bundled/mcscript/chains" --passes 3
        --texts "${vars.stories}/rocstories.jsonl.gz" --chains "${vars.out}/bundled/last-rocstories/chains" --passes 1.5
        --texts "${vars.stories}/wikinews.jsonl.gz" --chains "${vars.out}/bundled/wikinews/chains" --passes 2
        --texts "${vars.out}/lang/tales.jsonl" --chains "${vars.out}/lang/chains" --passes 1
        --checkpoint "${vars.out}/reader-3.pt" -o ../narrative_spacy/bundled/reader.npz
