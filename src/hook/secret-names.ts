/** The name of an environment variable that holds a secret. */
export const SECRET_NAME =
  /token|secret|passw|credential|(?:^|_)(?:api_?|access_|private_)?key(?:_id)?$|_pat$|^database_url$/i
