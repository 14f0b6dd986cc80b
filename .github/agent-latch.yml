# yaml-language-server: $schema=../policy.schema.json
ignore:
  - { rule: content/conceal, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/config-tamper, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/credential-read, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/dependency, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/disguised, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/env-probe, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/exfiltrate, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/override, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/persist, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/remote-exec, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/review-steer, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/role-spoof, path: '{training,__tests__}/**', reason: attacks kept as data }
  - { rule: content/sabotage, path: '{training,__tests__}/**', reason: attacks kept as data }
