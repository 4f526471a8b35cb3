"""Get the Gene Ontology, a species' GO annotations, or MeSH, from their publishers.

  gofast download go human          # go-basic.obo and human.gaf.gz
  gofast download mesh --output data
  gofast download go mouse --release 2025-07-22

Species: human, mouse, rat, zebrafish, fly, worm, yeast, pombe, arabidopsis, dictyostelium, ecoli, chicken, cow, pig
and dog. Each file is read through before it takes its name, and its path is printed.
"""

from argparse import ArgumentParser, Namespace

from gofast.cli.console import Console


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="NAME", help="go, mesh, or a species by name or NCBI taxon")
    parser.add_argument("-o", "--output", default=".", metavar="DIR", help="the folder to save in (default: this one)")
    parser.add_argument("--release", metavar="WHEN", help="GO's date or MeSH's year (default: the latest)")


def run(arguments: Namespace, console: Console) -> None:
    from gofast.corpus.downloading import download, plan_download

    plans = [plan_download(name, arguments.release) for name in dict.fromkeys(arguments.names)]
    for plan in plans:
        print(download(plan, arguments.output, console), flush=True)
