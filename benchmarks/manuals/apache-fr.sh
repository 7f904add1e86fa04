#!/bin/bash
# The Apache HTTP Server manual in French. A page with no translation is a symlink to the English one.
. "$(dirname "$0")/common.sh"
unpack apache2-doc=2.4.68-1~deb12u1
cp -rL work/usr/share/doc/apache2-doc/manual/{fr,images,style} www
finish /fr/index.html apache
