// Crawl one host with spider-rs, and print the URLs that it visited: node spider_rs.cjs PACKAGE START
const [, , library, start] = process.argv;
const { Website } = require(library);

const site = new Website(start).withRespectRobotsTxt(false).build();
site.crawl().then(() => process.stdout.write(site.getLinks().join("\n"), () => process.exit()));
