/** Apache-2.0, trained for retrieval in French, English and ten other languages, and quick without a graphics card. */
export const DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual";

export interface Pin {
  revision: string;
  /** The SHA-256 of each file. */
  hashes: Record<string, string>;
}

export const DEFAULT_MODEL_PIN: Pin = {
  revision: "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
  hashes: {
    "config.json": "aa3b6a5d1d6efeacdb844fb8ba773556463af2195003ad5e70a6f014d11be9cf",
    "1_Pooling/config.json": "7fae3727656cff4a760964a58f1e4b31695c97c75d2e26346df32a87d494bbca",
    "tokenizer_config.json": "740c9d63e16f34a7915b4c2be299db105d1fd2e6753f2a981769a353f8902280",
    "tokenizer.json": "7fc9e475f2ac473f070052d92b0c46ec2b91d9cd672935feb6fd837a65d33f78",
    "model.safetensors": "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
  },
};
