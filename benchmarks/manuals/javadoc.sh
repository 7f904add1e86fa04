#!/bin/bash
# Eight modules of the JDK 17 API.
. "$(dirname "$0")/common.sh"
packaged openjdk-17-doc=17.0.19+10-1~deb12u2 usr/share/doc/openjdk-17-jre-headless/api
keep='java\.(compiler|logging|naming|net\.http|rmi|sql|xml)|jdk\.jshell'
find www -maxdepth 1 -regextype egrep -type d -regex 'www/(java|jdk)\..*' ! -regex "www/($keep)" -exec rm -r {} +
finish /index.html javadoc
