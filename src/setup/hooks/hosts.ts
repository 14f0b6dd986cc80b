/** The hosts that the hook and the generated sandbox settings allow when the policy has no `network` list. */
export const REGISTRY_HOSTS = `
  registry.npmjs.org registry.npmjs.com registry.yarnpkg.com repo.yarnpkg.com jsr.io npm.jsr.io
  pypi.org pypi.python.org files.pythonhosted.org download.pytorch.org conda.anaconda.org repo.anaconda.com
  crates.io index.crates.io static.crates.io static.rust-lang.org proxy.golang.org sum.golang.org
  rubygems.org index.rubygems.org repo.maven.apache.org repo1.maven.org plugins.gradle.org services.gradle.org
  maven.google.com api.nuget.org packagist.org repo.packagist.org repo.hex.pm pub.dev cdn.cocoapods.org
  hackage.haskell.org cran.r-project.org registry-1.docker.io registry.terraform.io
  deb.debian.org archive.ubuntu.com security.ubuntu.com dl-cdn.alpinelinux.org`
  .trim()
  .split(/\s+/)
