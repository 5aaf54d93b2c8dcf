#!/bin/sh
# Installs the unpacked tarball, with its menu entry and file types: ./install.sh [PREFIX]
set -eu
mkdir -p "${1:-$HOME/.local}"
prefix=$(cd "${1:-$HOME/.local}" && pwd)
cd "$(dirname "$0")"
cp -Rf bin share "$prefix"

# The desktop's PATH may lack the prefix.
{
  grep -v '^Exec=' share/applications/pluck.desktop
  printf 'Exec="%s/bin/pluck" %%F\n' "$prefix"
} >"$prefix/share/applications/pluck.desktop"
sed "s|Exec=pluck|Exec=$prefix/bin/pluck|" share/thumbnailers/pluck.thumbnailer >"$prefix/share/thumbnailers/pluck.thumbnailer"
update-mime-database "$prefix/share/mime" || echo "The file types were not registered." >&2
update-desktop-database "$prefix/share/applications" || echo "Pluck was not added to \"Open with\"." >&2
echo "Installed $prefix/bin/pluck"
