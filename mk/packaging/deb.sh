#!/bin/sh
# Makes a Debian package of an installed tree. `make deb` runs it.
# Usage: deb.sh ROOT VERSION OUT_FOLDER
set -eu
root=$(realpath "$1")
version=$2
architecture=$(dpkg --print-architecture)
package=$3/drawcheck_${version}_$architecture.deb

strip --strip-unneeded "$root"/usr/bin/* "$root"/usr/lib/*.so.* "$root"/usr/lib/drawcheck/*.so
strip --strip-debug "$root"/usr/lib/*.a
gzip -9n "$root"/usr/share/man/man1/*
mv "$root/usr/share/doc/drawcheck/LICENSE" "$root/usr/share/doc/drawcheck/copyright"

# dpkg-shlibdeps wants to run in a source package.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/debian" "$root/DEBIAN"
touch "$work/debian/control"
linked=$(cd "$work" && dpkg-shlibdeps -O "$root"/usr/bin/* "$root"/usr/lib/*.so.* "$root"/usr/lib/drawcheck/*.so)

# GL drivers are opened at run time. With Mesa's, `drawcheck check` works on any machine.
cat >"$root/DEBIAN/control" <<END
Package: drawcheck
Version: $version
Architecture: $architecture
Maintainer: ${DEB_MAINTAINER:-drawcheck contributors}
Section: graphics
Priority: optional
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}, libegl1, libegl-mesa0, libgl1-mesa-dri
Suggests: libosmesa6, xvfb
Description: checker for instanced OpenGL drawing
 A reference rasterizer draws a scene, a GL driver draws it offscreen, and
 drawcheck judges the image and names the instance and the mistake at fault.
 Includes the C library and its header.
END
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
chmod -R u=rwX,go=rX "$root"
dpkg-deb --root-owner-group --build "$root" "$package"
