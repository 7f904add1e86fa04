#!/bin/bash
# The KMyMoney handbook.
. "$(dirname "$0")/common.sh"
installed kdoctools5
unpack kmymoney-common
(cd www && meinproc5 ../work/usr/share/doc/HTML/it/kmymoney/index.docbook)
finish /index.html up --blind anchors
