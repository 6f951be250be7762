#!/usr/bin/env bash
# Installs the last commit's CLI outside the checkout, from Git and from packaged crates, and runs
# an analysis with each. Arguments go to `cargo install`: --debug makes it quick.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
git clone --quiet "$root" clone

check() {
  # The line is y = 2.2 + 0.6x.
  printf 'x,y\n1,2\n2,4\n3,5\n4,4\n5,5\n' >line.csv
  "$1/bin/residua" run --data line.csv -e "REGRESS y WITH x" >results
  grep -E 'y = 2\.20* \+ 0\.60*' results
}

cargo install --locked --git "file://$work/clone" --root from-git "$@" residua
check from-git

# The page is not published, and cannot be packaged without its unpublished worker.
(cd clone && cargo package --workspace --exclude residua-web --no-verify --quiet)
for crate in clone/target/package/*.crate; do tar -xzf "$crate"; done
rm -rf clone
# The libraries are in no registry, so their packages stand in for it.
patches=()
for folder in residua-[a-z]*; do
  patches+=(--config "patch.crates-io.${folder%-*}.path='$work/$folder'")
done
cargo install --path residua-[0-9]* --root from-packages "${patches[@]}" "$@"
check from-packages
