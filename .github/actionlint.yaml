paths:
  .github/workflows/{guard,recheck,audit}.yml:
    ignore:
      # actionlint 1.7.12 predates these two properties of the job context.
      - 'property "workflow_(repository|sha)" is not defined in object type'
