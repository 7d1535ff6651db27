apiVersion: v1
items:
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFVBeL0+pOvB5uovk4zToCF8CHMEAVROzyL6siQlb8nSii1L/0EAJkHACi1L/1kAAstBwDiSyUgUGniACih5LaV9BvCSBaXwYKO7mUom2goXwhEZr6b2gKNw71wO9TWMoQIqlZ2gXgYmKqVXSRyL9zuNE4mldImIsi9tIV4GJhtLUvM5U0H7Llk31OcqBJeO4V6aBB6qB4I/eEA8P8Jo7aWFRJtpbRHEV72XIIKAgwI8NCbt6zoBJqr4Xpj1PCb//9vjo7SqgFlEZwiEBoAn0EFtIeRqkoLlm1AnQZ3CNNOYBoBosmgBsgoEJdFshUyBjcJWkHgvBDGfK1Jl0AFPTVDrQcoQH4zGcwAHmYiygBw6coMKhgnTK4OPCm0eMnLlIk=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: ec76a53c-3e61-4b54-afca-b90a27be7738.snapshot
      store.loam.dev/size: "293"
      store.loam.dev/written: "2027-01-08T10:18:18.786558711Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-900fc8bf-afe3-49df-b502-310aac19f810
      store.loam.dev/part: head
    name: blob-0bb5d89a03c9691f9c20c36c768b5c50
    namespace: loam-data
    resourceVersion: "642"
    uid: c87cfc65-5e90-49aa-a5f6-0af7d40939da
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFu7qHgO8Ybt8ZbsFQE/AHjLz0sWAWHQ6mLPcMGne0L9ii1L/1EAIQCXQwA8ppKIUCHOgBzNp05aYZOZS2u7dagPfN8J5cwTBFTVvm4dNkAIKuKEppxIUPg7IBzex0Me1W2vRiVF2MgnXy7DsaCWcpJF9/GQ9B8Zl9HoWkhE+E+j4OyspzTMyyiaZZEF20JpLVkkSShDVGFYkASjVZIApLmZm8urpyNg1Lqbbug0Q448bb9VMbnGBcAeE5CbjYAkiMILNjhNkdJcHpOo0ifSm1tH30a3ezbpOi27bUwe1wHTikuvL2Oyl6Vba8/z0EZb/adDORt217HC/bd7DshpW7b9jow+05Iqdv2OjB7lHOSU7q9jjfNojQKyjaa0pBkUUWW5hCALMkhgTSrrSEUipt9H93noNvrOJgdUgc33l7HFYJiIBjORFBqKIQrb68DYfYnuQiXur0OAiMASQzxlnwhw57LM3AQrT08YydkmNF7hgkApAA6w/EnC05aASsGlAsCKkzq+oAqpitos7Wzpg6MCMU1fGZceBkvRdgDp6QfuvHLRjmXgDaGQtIbDFThAy4MGd3bzAOsJw86
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: version-0000000002
      store.loam.dev/size: "447"
      store.loam.dev/written: "2027-01-08T10:18:41.75053587Z"
    creationTimestamp: "2027-01-08T10:18:41Z"
    labels:
      store.loam.dev/group: state-abf996dabd4dd606fb25b0e3c244719a
      store.loam.dev/part: head
    name: blob-10eb6d7c8fa292cfd54dc99eb67691a0
    namespace: loam-data
    resourceVersion: "1213"
    uid: eee01ee0-593f-4d4b-a92e-5f1f1071cc29
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFd/KdpoZ6V1xlzra/xnShZ5Eg5d3aRCOmfnvpWFr6VXCi1L/0EALEBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlbWJlZGRlZDovL2UyZS1pazJ2d3gvd2FpdGluZyJ9CuXe83Y=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: in-use
      store.loam.dev/size: "104"
      store.loam.dev/written: "2027-01-08T10:18:24.960747472Z"
    creationTimestamp: "2027-01-08T10:18:24Z"
    labels:
      store.loam.dev/group: state-a9ea401045e2c1a9f1f3df5e98e871e7
      store.loam.dev/part: head
    name: blob-11d9be0420a08a932aeb0efac7047f06
    namespace: loam-data
    resourceVersion: "814"
    uid: ce09db4b-e64d-4218-b08b-d09c7d8b5a8f
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHsq6J3ff3IHkO2bNKsvhQew6bZ6fB8Ea88kt/v7QjIICi1L/0EANkEAHsidmVyc2lvbiI6MSwidmFsdWUiOnsiaWQiOiJHRTNIMk9HNFZGNEdTQUxOMk5KUlRUUTNDUiIsImxvY2F0aW9uIjoiczM6Ly9sb2FtLWRlbW8tc3RhdGUvZGV2L2UyZS1pazJ2d3gvczMudGZzdGF0ZSIsIm5hbWVzcGFjZSI6ImUyZS1pazJ2d3giLCJuYW1lIjoiczMifX0Ku/JCXg==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: claim
      store.loam.dev/size: "205"
      store.loam.dev/written: "2027-01-08T10:18:18.53492109Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: state-559cafc967285ce992d81ada89f64faf
      store.loam.dev/part: head
    name: blob-17d4cf8150fdbc9a271f77985177395e
    namespace: loam-data
    resourceVersion: "619"
    uid: 9362a106-8835-4012-8715-0446cd37f833
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGt8p+gGloj5ZTMQVJA0T8RfyfYIc/a1Hng9cHQqflojSi1L/0EANkAAHsidmVyc2lvbiI6MSwidmFsdWUiOm51bGx9CgX09lQ=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: ec76a53c-3e61-4b54-afca-b90a27be7738.outputs
      store.loam.dev/size: "77"
      store.loam.dev/written: "2027-01-08T10:18:25.487772339Z"
    creationTimestamp: "2027-01-08T10:18:25Z"
    labels:
      store.loam.dev/group: workspace-900fc8bf-afe3-49df-b502-310aac19f810
      store.loam.dev/part: head
    name: blob-186c249183407b433ea1823eec74db59
    namespace: loam-data
    resourceVersion: "839"
    uid: 8afb54ee-9edf-40e5-a58b-826c8c806e52
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGt8p+gGloj5ZTMQVJA0T8RfyfYIc/a1Hng9cHQqflojSi1L/0EANkAAHsidmVyc2lvbiI6MSwidmFsdWUiOm51bGx9CgX09lQ=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: a99a8026-3b39-486a-8c8e-cb18d0109718.outputs
      store.loam.dev/size: "77"
      store.loam.dev/written: "2027-01-08T10:18:30.41070315Z"
    creationTimestamp: "2027-01-08T10:18:30Z"
    labels:
      store.loam.dev/group: workspace-722a54aa-139f-4e66-84ac-baf65da9b7a8
      store.loam.dev/part: head
    name: blob-1a7e390c845d75543af84a0793541849
    namespace: loam-data
    resourceVersion: "984"
    uid: 24a40527-f6fd-4080-9802-e524e538b58e
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHADekyjgA+xy+9Lgv8nKupDBvDS3MyQNMCXrBt8iceiCi1L/0EAEkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlMmUtYWpyaW94LWxvY2FsIn0Kjkxyrg==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: environment
      store.loam.dev/size: "91"
      store.loam.dev/written: "2027-01-08T10:18:36.651255847Z"
    creationTimestamp: "2027-01-08T10:18:36Z"
    labels:
      store.loam.dev/group: state-abf996dabd4dd606fb25b0e3c244719a
      store.loam.dev/part: head
    name: blob-1b8a1abcfd0a56526f40b8cc544c758e
    namespace: loam-data
    resourceVersion: "1100"
    uid: 36cc46c9-72e7-4b24-bac8-83cfc48920ec
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQE2kelliRvgt+Gwgr27Vq4oadxTRANTgnTm5RgigHCPqCi1L/0EAHEHACi1L/1kAAsFBwDiyiIfYCusAlrRKDcmdOaMTlEKGL6eN2CDO7T8UBIBnIKQAQ1Sbm1TeSRHtgxHtkzKjkrHhxqUHNilPLKj4lYmesjk1raUaXuRhAZfshByp+QFGN/CMI++UDUMfVEE/H/Syq1tAAjjBqRHb4MvUQcDCAYpoD9we4kMea7E9eco8Z///3+urpDlArYKjxEEHAChQQXav8gKS8VKEiQLRmE3n6dBGOS0E5hGgGgyqAEyCsRlkWyFjMFNglYQOC+Eqa415RKooKdmqPUABchvJoMZwMNMRBkALl2ZQQXjhMnVAW/IXagRAYbO
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 2dfd9497-4c4e-4083-9466-270858fb4b41.snapshot
      store.loam.dev/size: "288"
      store.loam.dev/written: "2027-01-08T10:18:40.22977863Z"
    creationTimestamp: "2027-01-08T10:18:40Z"
    labels:
      store.loam.dev/group: workspace-b06380ba-61d7-40c8-a2c1-c033edc31683
      store.loam.dev/part: head
    name: blob-1d23f8b048cf3be535804fa33a86cdd2
    namespace: loam-data
    resourceVersion: "1178"
    uid: 0c4557d3-02cb-4a9a-bfa5-8ed9990a26e6
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQE5VsSHY1rc0IkJ8cMc+lw10JMWc4KiKFy3P0vgd0qUxii1L/0EAKUBAKQCeyJ2ZXJzaW9uIjoxLCJ2YWx1ZSI6W3sibmFtZSI6IndhbnRlZCJ9XX0KAhAEXICUOQElDXAE
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: db4f0b5d-8cbb-4c7b-b568-b6c32cdbac7d.outputs
      store.loam.dev/size: "102"
      store.loam.dev/written: "2027-01-08T10:18:26.485404494Z"
    creationTimestamp: "2027-01-08T10:18:26Z"
    labels:
      store.loam.dev/group: workspace-6bbf3828-cb7f-414b-b953-65b8c4156ae3
      store.loam.dev/part: head
    name: blob-312eb037994f21182eb6bc2a2b2ed4b3
    namespace: loam-data
    resourceVersion: "876"
    uid: da212902-6edc-4a21-955e-ac727964dccd
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQEl9HtnT48MxDEsQkTfCkk6EBpW2En1cLZXVnZu3TsYeCi1L/0EADkCAHsidmVyc2lvbiI6MSwidmFsdWUiOiJzMzovL2xvYW0tZGVtby1zdGF0ZS9kZXYvZTJlLWlrMnZ3eC9zMy50ZnN0YXRlIn0KHT8Dew==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: in-use
      store.loam.dev/size: "121"
      store.loam.dev/written: "2027-01-08T10:18:25.11128649Z"
    creationTimestamp: "2027-01-08T10:18:25Z"
    labels:
      store.loam.dev/group: state-559cafc967285ce992d81ada89f64faf
      store.loam.dev/part: head
    name: blob-37ebe35c9f2bfa497ddc7b79f4b6b076
    namespace: loam-data
    resourceVersion: "819"
    uid: 92df633d-a248-406d-b179-b3947f83fda8
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQEqIXYCgLj9Xr8YbOAw8VNPNXXtRBAs4sNTmk5qXWw5LCi1L/0EALkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlbWJlZGRlZDovL2UyZS1pazJ2d3gvZW1iZWRkZWQifQq4bVy1
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: in-use
      store.loam.dev/size: "105"
      store.loam.dev/written: "2027-01-08T10:18:23.441547759Z"
    creationTimestamp: "2027-01-08T10:18:23Z"
    labels:
      store.loam.dev/group: state-95d6746c26edaf95fe16c40aba768559
      store.loam.dev/part: head
    name: blob-3dfad65b157065836a688f2277e920c7
    namespace: loam-data
    resourceVersion: "781"
    uid: a9553fe6-874f-415b-bae9-97009321de67
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHYS2+aWxvwerfgqrPAcAdpoyEmRceO8V7+nwiUDg+8Dii1L/1EAAMBGRAAKLUv/WQADa0PAGJeXSfwrjoAjEC0pDLJpFHTt/VLqZ6LTTnEo+4pDGySL8CiJZVNZO/AFhKb500Zt1vvTouZ7rSYgX477nb02TyOxwIBkIejoiZ467fjppwybhcMK8L6xq4XJl82JeY+a3teqXk2z+Z/AKgocujM06FTNM51zT5ARQSHZqVWZqVW+EFpQqEsfIPJd9HaXjCsCGsLWq9tzLqzMx0lOBg8WBAkE4aFUS6irFShyUwTstFTW31Fzk5UqimwEzVu0ikRkgn02Y1TzNUfgDwclQQfP3ZMj6HEXVfKNCYRRKhfXdEAvxrH2CjxUCYMEAcRkcitYzNuG73+/7Gg9drGbv3/bIzmv7qiG1q8qAa99qTSygyt3P9A11Z5gW69r6hxXS22dpbJev/n4lA2JeZCh+KNmGWr9BJr7Qu9r9pR2/XOAzKEj6qCVfVgZr7cN2XcJMo+0Lpxq/TyHAwkDYdAdmq8tsvuMJwYsuPAidlhZmZmhx8/LPaCFiWophArAOhABdoxzgpLxbTNdO6qEbS2zdohh2un8LQ6/vZyd9o0kK1zgysD1SagsYNJbQJQkIJBy1BUsIhoXQ03nqfBEga1E5hGgGgyqAEyCsRlkWyFjMFNglYQOC+Eua014RKooKdmqPUABchvJoMZwMNMRBkALl2ZQQXjhMnVAfttqugn8uTc
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 7a0c4988-fb53-4e67-ac50-a99ce3c0f6b1.snapshot
      store.loam.dev/size: "567"
      store.loam.dev/written: "2027-01-08T10:18:18.827049477Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-9af5b611-859a-4643-984f-ff871a99f5c5
      store.loam.dev/part: head
    name: blob-3f8165f42e1212b63ce77c7af0e083b7
    namespace: loam-data
    resourceVersion: "648"
    uid: f4d575ee-867d-4b30-9e52-6d5981d9e30f
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGmKpU3IH5yalsdTTExqa9zv0I7eJIdC3Zs66ug2ClJ0Ci1L/0EAHkEAHsidmVyc2lvbiI6MSwidmFsdWUiOnsiaWQiOiJLUjJMWEhINU5CTUdLMlRLQklEVFozM1NEWCIsImxvY2F0aW9uIjoiZW1iZWRkZWQ6Ly9lMmUtaWsydnd4L3dhaXRpbmciLCJuYW1lc3BhY2UiOiJlMmUtaWsydnd4IiwibmFtZSI6IndhaXRpbmcifX0KFscTZQ==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: claim
      store.loam.dev/size: "193"
      store.loam.dev/written: "2027-01-08T10:18:18.534526131Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: state-a9ea401045e2c1a9f1f3df5e98e871e7
      store.loam.dev/part: head
    name: blob-4453ada55834b3505a053acd81768c91
    namespace: loam-data
    resourceVersion: "617"
    uid: bacdf22b-4f76-42be-bca6-42b479375be7
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGCvYfGeWbkzg7i5aNCvolibicIIO8iYDpepwh3PiCGiii1L/1EAJkBnQ4A4qNtJ/DKbABANYhEnWqcib2EAIiQu78lrWGHqPGA1iaXzGjFxWFxsnhRAQBh2BB+AdnHXhIVI9mQFDFIYouoqWipM0WRpJGSnsYW2OcJrDdx3uJrgC/dFFo6lARhV0uYRFFrJ1kp6Lqg+FTIqU9/PuPbVbrO8MXehN86DqNd1/nzvVF8cL7xzXC/CRWKibmbaeW0N7dtbV9bf74rmXxw3uKmVHq9CRvCG0Q8QAkMWAYWhnUDGDZONitzbJeWZWTSqKyMu3QWt/pJHpFMAyKJlewARw+aWagk3sJWMwejtaiytEllMwckkjme+mEqS2tAIhkCRIKjR4RLKLC8+Ih8mAIralSWt1DZqG0VIpCxPp9xZ8zVN8dyou3tuv44h41ymsPDgwJkmLe0drHu2jenHYYvAnP5JOUiWvbns8dRak/qwfnWPMttb17pYpqcJ5KXlI70SFVWiLJ0kosYL0guIknJqeP0+Xy3jatvwlucz2v06zrj++YZvvnSy+cnmVbePN8sQTsMXwTm8knKRbRsRZziNJ1ETMRIJqKjUMxKzpPPa513cL5r53GWg/PtafR748xj7lq6/g4GCABOayCQ79Hacw6XCM1lMDPHkJvvjhVwGCnA22sx
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: d4587844-dbe6-40d8-ab3c-a91e9d4d5add.inputs
      store.loam.dev/size: "519"
      store.loam.dev/written: "2027-01-08T10:18:18.815840516Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-722a54aa-139f-4e66-84ac-baf65da9b7a8
      store.loam.dev/part: head
    name: blob-45a1f52fa437c95f281721f88357faf0
    namespace: loam-data
    resourceVersion: "645"
    uid: 5ff5d5fa-8cd0-42fa-aa1f-9c71fd9334f8
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQG7C4vtbFyXxAygrGttPRkXbaXdjI4Lil1NoPV9W0wBiCi1L/1EAJ4BVQ4A8qJqJvCMrACwXItEc0CSUH+5YLK2wdaTGGGAnygTA1zJmkmpbCIbl0WFAN8H8f1pLGVphJqnbaws1IiYSlmotm1k1UROVTWx0cjq8wXTFzhv8UXAl2IMMTqyoWpFpayojrWJDYqKmCqf6lCRxs9nfDdtawvf6st3bMsqum2dP98YxffmG18L95ePwZg4u5nW7Ppy29Y2hfXnW6vke/MWt0Sl1JcP4jsCxASNAYIJgXIwXYEDCyfYZD0w6spSMnFIk5VNtAWx2jlAJBVHxAFqVgJ2ILTSIDlwDVi1Hgd9OdJ0TSRrPSIS68HUjkKaLkdEYilEHLADkWQLBhMHIZKOwmByHNLENUgWXliNDFSmz2fcGWf1y6u8aHu3rbssAqPZFVFRwfAe5il93Wq79ss/n7lMovak3pvvi7MZ9uUQpCD5NMPU+HSVFkLxidqBHMcythvmgaATVbJ+Pl8My+qX75T4+Yt2W2d8v9zCt3JpGv38JFPty/O1FnSr8A2gmOikxA1o2QwYwWjGBVxARy5gZDCmlvPk89fG3ZvvunEZ5d58cxftvsR5nF3K1t29CQBQayDo7uHacxS3iM5lMDPHkJ1HTsDkEjQgRgoAR0Jn
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: c92e4988-2bbf-4be2-a917-a898ae47f442.inputs
      store.loam.dev/size: "510"
      store.loam.dev/written: "2027-01-08T10:18:42.251372977Z"
    creationTimestamp: "2027-01-08T10:18:42Z"
    labels:
      store.loam.dev/group: workspace-20781c9c-666c-4e98-abe1-4bf18fb3f854
      store.loam.dev/part: head
    name: blob-47ab4f781de1cb9abc78bb16b5d5af70
    namespace: loam-data
    resourceVersion: "1243"
    uid: ef67c169-3d06-4f32-b14a-8800f2bb09ea
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGfWHtDiox1iS1ude0hwZuupkMgCKqN9GWxN5zuxnKf9Ci1L/1EAJQBRQ4A4iJqJgCNqgCwIYGxzpS31OwTg9w1XiFG/iGcEcyl+g1k6+Ev7f//femFAF0H0f1hVLUyHnSiBqSwohw4qQDsh4IR9FCwciLoQVBTlzeYzjz5im0CtvM2wH4RouZ0XsWAnoo6FXyxIaqCDgRnv8tnbLNK1ha21ZnuN8OqmWWdL9934nPyja2F+0zXNI3EmM2TYteZ1661qduX78oln5OvuCXopM50EN0THi5oEBRMCRaEyQ4g1Ee5k/W41JWjhOKQJgubaOtduk0gkosjMnkVSwE/kHlxkCaaw6XWA6GvR5ouilStR0RiPRy6UUjT5YhIrIXIBD8QCcZwMGkPItkoDqbHIU2ag1TfdWmE4DJdPuPOGKNnXuVFV5tlvWERd2JXREVFwz3IW/qyVWbrmV8+a5gEbQo9J9+XVrF75nRCUQSdJ1IxQgFHgEbKaNQZReg9ihGhJzZi1C+6fLb3YvRMdwu8/DW3rDO2Z25hW+u8PCXPyplnay1mVmEbQDGxRQkb0LGbF71IwsVbvCcuHmwaWcmZcvkr087JN800zHJOvrVrbmegPMasJevtXAkATGsgOO7B2nMINwuLtQczx5CZl88fXPkRECMFr84Jlg==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: ec76a53c-3e61-4b54-afca-b90a27be7738.inputs
      store.loam.dev/size: "508"
      store.loam.dev/written: "2027-01-08T10:18:18.832982057Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-900fc8bf-afe3-49df-b502-310aac19f810
      store.loam.dev/part: head
    name: blob-48e6474aafa9118c9b4f30bc9726fe04
    namespace: loam-data
    resourceVersion: "649"
    uid: 9a7e3d43-83fb-4f18-abca-686523df4bdb
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHryj2IYsP/HX0hCVHvzC4XXqUdKbNIGO/g+rUiq3YAqSi1L/0EAKECAHsidmVyc2lvbiI6MSwidmFsdWUiOnsicGxhY2UiOnsidXJsIjoic2VjcmV0cyJ9LCJpZCI6IksyVEJRSlVCTjJCNUpISTVZN09XR05PQ0lRIn19CiQ92rM=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: in-use
      store.loam.dev/size: "134"
      store.loam.dev/written: "2027-01-08T10:15:41.91911378Z"
    creationTimestamp: "2027-01-08T10:15:41Z"
    labels:
      store.loam.dev/group: store
      store.loam.dev/part: head
    name: blob-59ae906aaded135ac6abc780d7dfd8ce
    namespace: loam-data
    resourceVersion: "426"
    uid: bdd0eb54-90ef-40d9-a369-c33c59c0fb2d
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFdXjeEWbDmn5xGNPx/BPVxaG3IE7jDluGxkTdXd4nNsSi1L/1EAFEBiRIAKLUv/WQADR0SAJLkbCfgsDoA5G2DPmGJEqDZecuDBPQ/F+7IEG3Pc8zyXHAgjQYzzPPEQwsc5XuE+mTO6uV75PFzFJvbG2KSo5YIo2kLtsBgMpjdl/OTV9RQw1F0bqkxjWr2htgz2HF7No7eXHtCelUpQqfdOm+Zw/CWOQz03mZv8tl4II7yQbfe24wwQqdpAFiOx+2YXg9KWISXlmrl2DDzbDwb/xPwcEgOfbc69Izokyn2yMNxcChWaCVWaGUlappQKA7feFCyZFw1ACzH442kXflZHRnDDoaIBAmLhYkJgPXkdGARbrI53aTJYCoMGHHFFl9uVgwqMwgVgzptOqViYgI9cnR5ufgRCMGAwERJK+1AJS01zasnDL/pQPL4xRoO+BX9Ut3FQ5k8UChUSCS3/qLTNHn9/7ORtCu/W/8f+ZL5L9ZwlLlLZtApRwkrxEg6/wfqSqEFunW+XDaZWlTKGAZp/4/GISzCS0OHXLtnoVFpcZRyQ+eLbrIyvVNVj4qCEEAoAQGC3V1LSxE6bcIi3GRzuoey2mlUWqSIhAmIQ6h1qOu6YXeWqpZax6GqXWd3d3edlVZ6jh0ydyGzhjAA0a+qQC/kE7SUkO+cgMUIJS7RlVhCaeGJoaCXAFIxbTKde3S4rx1oxHYCVaujYF8eUC0V1Na5xJVBaxMA2cFgbSh4NAdRC+uJ1hV2E+o0aAKUdgLTCBBNBjVARoG4LJKtkDG4SdAKAueFMCJsTbsEKuipGWo9QAHym8lgBvAwE1EGgEtXZlDBOGFydeYpjFY4mDEn
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: c92e4988-2bbf-4be2-a917-a898ae47f442.snapshot
      store.loam.dev/size: "645"
      store.loam.dev/written: "2027-01-08T10:18:42.235211131Z"
    creationTimestamp: "2027-01-08T10:18:42Z"
    labels:
      store.loam.dev/group: workspace-20781c9c-666c-4e98-abe1-4bf18fb3f854
      store.loam.dev/part: head
    name: blob-5e504f0df384020c3d68979b7985e854
    namespace: loam-data
    resourceVersion: "1242"
    uid: 04d8c5ef-8e18-49eb-a716-4399495d302f
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQEUoe/bdLW6H+GUYNlH9miz2UrOIy/pSIcwJfKDvr7Lhii1L/1kqgTVDgACHlQhUEdVAFGPwnIwhgy0xq8fVAEzAEgtnCIGQosXfiRRIkEEK7FojSrasyngJuD9V2H41xfh1QebyLKhbKrh/l9F8gQUeEmM9wIYpjgFhTXmaawNZWGMMAuCLExpyxoNFmIZvpqDGqvsVRgEmj7EGqlsuonEQjLOSiud8dm77Sp6h/2bX0T1bOhsCIqzRlEl77ZWlOSlW1uY32NmCTdmx2Ewa800hhhO4yRh9m5hRNwt7Vo5cdb69v+NJzUB0/1/+SqV0bADADLWKFYOwBQJAwJuZ8N4mCYFyUhQpSeLffVBt00d1P3/fxULG3rySXu3DSdp//9fiP9fAndLm2c10Z77ryKBuFtaK6pW0/6r2EOBzTnaSeBiMH4YhD0Fw2HNYYTBhjQnyrN329BrGaP9V3HcbfTibLr/KlYhKAfh2Eaa0/Pm7Lr/KpK7lVOksw/7L0QxAGSLrGeJBKFEAWBgPvIoGTKBSvIABJC7AhneMyINgBMnYATpb5AICjykgL0pLIwIBLBwGhHP8AK4GGt5Bg5CsYdvDGcxhqj+scc1QD66xWLm/VFARwWQMfeuJKhipXSWbZrloDEijNZwmnEBZrwUYQ+ckhK88ctGOleDNri+hVMzXN7bdAIG9jPG
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: version-0000000001
      store.loam.dev/size: "525"
      store.loam.dev/written: "2027-01-08T10:18:25.749855302Z"
    creationTimestamp: "2027-01-08T10:18:25Z"
    labels:
      store.loam.dev/group: state-a9ea401045e2c1a9f1f3df5e98e871e7
      store.loam.dev/part: head
    name: blob-6058c770b525db155908d9737de0442e
    namespace: loam-data
    resourceVersion: "848"
    uid: 4a0c2252-067a-4c5f-a921-8ead8e3753b7
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGWdRb/M/DBfkmzrlsWYKcUkd+RJLrI1hlUULAhwFAhWyi1L/0EANUBAOQCeyJ2ZXJzaW9uIjoxLCJ2YWx1ZSI6W3sibmFtZSI6MTIzNDU2Nzg5MC41fV19CgMALRt5FiBl0wkeeisw
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 7a0c4988-fb53-4e67-ac50-a99ce3c0f6b1.outputs
      store.loam.dev/size: "108"
      store.loam.dev/written: "2027-01-08T10:18:26.598155508Z"
    creationTimestamp: "2027-01-08T10:18:26Z"
    labels:
      store.loam.dev/group: workspace-9af5b611-859a-4643-984f-ff871a99f5c5
      store.loam.dev/part: head
    name: blob-610ffbb532b11fed30ae4b54ce242794
    namespace: loam-data
    resourceVersion: "881"
    uid: 43445d55-c4d3-40ab-b41f-c0aea4b5e952
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGrHAsg5RHCR0UmPwqYNrHgxSeSX6KzmrlopOPUvtT82Ci1L/1k3gMdGAAiuawm8MxqnIbFigVBeLN85YJx024S38MZT2AGQFSmGuzMpFw2kY3LokIAnU7Hf9PdKRiPOS0jKTd6ZZehMmvq0hMokMec9sc1F3utsHmNE4HouG1UDKuY4+HH6RsPx0Po4VWjRyTRj+r1eFyO6xG5dIHpD5Ru8zXIl24KUqTTB9AGjP+wFU5Xg0owghA0wdqAIsil73y1hP4sX6zjm+YwqvVvl/4bzc6R/vlm+f3pvKd39wy/6e78eU9v6Y8vgQYpdvcZhfcuPXM3e+3SN6/54y59v1a9yx//TXeH7QXje8v4TXen4La3io1ymMGQUefSM3c3rRz2x6POpb/EZjtHus2vVXr504HouAHM1BShpoFDZTeUgjlBGC4dLrATEwGFBJKKVWKFcCVXGGFQ2NHyaaKFEyyrgZSdqES7HazLhTAoZN5U0VzZagahZsZlE1MsC0ywDjZBvDqsqeg2bTWzUfKBVpHYDW9Vm6iPLhlB4+oATxoun8W6aBNqTpp10RFqZpBLXQeJxVCiuqXqwpTqYBPEq5tQc4JQM4NQM4NQM1uwLjqhsjdCzQxyqUfkzgmEPLOF7cI7WjATycy4zGdwq9+lsmwm1gVKZAfZUdFNRXLxKlvNFgoeOyQTYyQ2W7As2UJUP41k4ollyRCsS3ZUFi5hYHqwsnyagemYSKZXkViIt2pFNtOl7/w7c9Ufx/bi7dX6Py5ioxyOmJhgcB6kd48vpq/1x6nG8lVoMl/UruLju/TtcVp9THWO9Mee5TZ/vNKHJEGRI14xQgFRQI21MVkqxQeEVyM+HHGK0kPJpe+7bVz1p+Md5NIx/fTvfP1x+xu72rp0zKYS/vi+2YJqLF+FJvNF7So+PgNKUJLQAi6gIy4gxGBIib0xLh1rzznSv2qP65wj/T1MP38g6Zm7nf7POQEbAC6rlHEz1naQlP0W1DIx2nxTazI0KAYC8rVEOcq2UMm/gq+NDbYIo9RVv6dEllKXGLO3HMdQZkBATxkZOtkldFohlvqUkBvrjhVwGCnRP/q4
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: db4f0b5d-8cbb-4c7b-b568-b6c32cdbac7d.inputs
      store.loam.dev/size: "822"
      store.loam.dev/written: "2027-01-08T10:18:18.824175936Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-6bbf3828-cb7f-414b-b953-65b8c4156ae3
      store.loam.dev/part: head
    name: blob-624f58a281fa28711eaf9f82311e48dd
    namespace: loam-data
    resourceVersion: "646"
    uid: 10467e7d-0142-490c-a106-36c617e13f2f
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGbNLHFiT1qyL76b94wV4c3QftBurnH1ei9iigZMkAD8ii1L/1kcQiJSwAotS/9ZAAVHUsA3IgAR2xvYmFsSGVhZC4wLjAAMDAwMDAwMAAwMDIxAAAwMTAyMTAAIGd1c3RhcgAwMTcgTE9BTS5mb3JtYXQ9MQpydW4vcGxhbjAwMDA2NDQ1NDYxMDY3NwAgUEsDBBQACAAIAE9SKF4GAAkAdGZwbGFuVVQFAAH2t0BrnJLPaxNBFMfZpsQweJAleMjBQ/AkTLq7SXa39cfBo2dPLWWdzLxNXpPMLjOziVU8CJ68CP4DotD6s8VTwdsggh69+ocInkQ2aQpWC8bT7vc78973vQ9TqzR+Ojev5CqboAC11TSgFEszNW5httYrcGRQrp2Yze1bz51a1d0mW49eoPh2Oe50eNTzAhrFEFHu+T7lEe9QzhnjPIwiCPkeyrwwdj8rTPl9bxT2+6B0oiAfMQ5PP9Wa2iiU/eZeikob9wa5Vrb/XDn/0Pm4RPm+Bp5JsVknLrlw+t6dyk79ZJFEMMNaZoCy33i2shQAWwJ4QO7PAfAwCMI44DTsekCjNI5od73XpXGbMa8T8vV22llig38j6l4nV/8L0LzgTD4XT/GZopGg9c7jFbI6MCZ3fzjku/PkJRNCgdb2Ax8hSJNwlnBQBlPkzECSw9geLY7O8HOFk9Ibwu7MfzfK+DBZNH47U2Mwg0zYVznTepopYV8rMGo3GbO79nD+O2Vo/tQo7ZEeYj5LTyag5hNgJu1hIX9LOjjWx1kHRS7KsRbRhQYl2Rhs45yAlBUjo6p+y++2uvcukb8+J7dKVskKijdOPfCCiHo+9eLbvrfhxxttb/OL43x1nF8BAAD//1BLBwhxYbO32wEAAHcDB3N0YXRl1FTBjpswFLzzFZbPcRZYwCS/ko2QeX4Qq2CQbVKtovx7hVGLYdtLVSnqBeE34/FoPPIjIoTe0Vg1aHom2WFeOzRGNIPpqxWhyTHJjzn1BItGiY6eSeKXndIoWpxZTZ4BplyyFGrO6vjUsLRsgMWFzGpMai7zZNEYJjdOztIzeTz9wKAdJgM4jy4RIYQ8/JcQ2g/Sq/dCixalF/CA+xw9sDqWwokV16Jf8JvS7ToezXBXEs0M/fy/fKwqRzW81ZPqnNJvv4Yf9LoqKG2d0KHZ0LCnWLhhL4II40MIC+eMqifnJcKNs7qcnZVZBryOU8ZL5AziJGHAIWMAQgAUnGMB9LDbqcfJ0TPRU9ftoCXw32POqLZFYyuDYycAv1iaWyK6abljZazbHRzchXVmDnsDP4PVcxODRW2VU3esNoFcrhuWkqidcp/V11Cj/RnXKDjl31Xou3Iarf3fSgRFmhZlCqzIY2S8KTnLT3XOynch4qyA03uTvaJEf1Hu13Vsw5M4opaoQe0uzqPbGh2XhyegXP/U14gQ74fCDeFbZdBOnX8e56SjZ/QjAAD//1BLBwg/xgI3qwEAAKoFDC1wcmV2lN2K2zAQhe/9FELXcdbJ+m/zKtlglPHEGWrLRhqlLCHvXqTQWva2N6Ww9MZY841Gh6OD7okQ8obG0qjlQeQbv2Y0Rl1GMzQzkbvtrtgWMjRYNKR6eRBZWPakUXXou558dDw5tvIg7o9QMGhHZwB96ZgIIcQ9fIWQw9iGnYPSqsM2DAiAP6YAZjWtYjVzrYYnv5Lu5vJkxhu1aDz6+X98n6dsaXw5O+qZ9Muv4rs8zRNIW1Y6FhsLDi0WrjioyJ5sE2PFbOjsOIyIN/rprVdW5zlU52yfVjVWKWS7XQoV5CmAUgBlVWEJcrPaqSfH8iC06/sVehr+e8aGug6NbQxOvQL8JMknQPUumHkhY3l1cHQXlo03e4Ef0eqxsMGitsR0w2ZhyPG06KIWNRN/NJ9NTdZnnJLolH8Xoe/EGq3930IE5X5f1ntIyyLDtLrUVVq8nYu0flUqy0t4e73kXxGivwj312Vs0dfihLpFDbS6uECXMdo+H56o5fSnvCZCBD0SrgjfGoPW9eF59E4nj+RHAAAA//9QSwcI3Ex7OpUBAACGBRNjb25maWcvbS0vbWFpbi50ZszRT6vTQBQF8H0+xWF45K3yp6lPFy95IiroQl+wWRbKOHObDE1m4p0xqZR+d2mtiy6qCzcuhoELB+75XSbvvrMiiEDMcut42GgZpIAInbGtwCECApu2JfYbprGXilBBeFLOahEBI7vJeOMsMUTvlOwT2pP6FQXmjuzpr6DJB3Y/zlPlhkFajQpluXr75WPdRF+l75Ao3J/SWJZPmaYpC2rMFnlaPORpni6yFw8vXz2CVOeQkIWon1cNskHyzr+eHe/8KBVVVFBidsU077NZmmBsG49OV3f187vN5zef3sc0kQ3VZSHS8W+H6u7gqd+mRh/xoWnqbJHma17b0xN4ipePaJlGJN8gUOQ5BMp4eR9dKgDH6Bj9AXU2wZL3N1mvA+n5BqnRf1f+LzwVkwzXmjcK/YPuzwAAAP//UEsHCDq7JtE6AQAAswIfenpfbG9hbV9vdmVycmlkZRzIMQ7CMAwF0N2n+Cp7L8HKzuzSTxNBHOT8AYRydyTWd8I1q8TA9sGle1txLh4HBzyJZx+CCypE8C0kY2fWOFYTM/3es+FrwOa3B2PHUqTX8qdp034BAAD//1BLBwghlE9RWgAAAGAAFW9kdWxlcy5qc2+K5lJQqOZSUFBQUPJOrVSyUlBS0oFwXTKLQFw9JS4FhVquWEAAAAD//1BLBwidpWsdKQAAACkTAAkALnRlcnJhZm9ybS5sb2NrLmhjbBTLwQ3DIAwF0Hum+Eru2aS3LmCKUb9kTAX2ge2rDPAuvL9caDQFF7rQQ+haIRmjS/AjZhtl4wydU9qYHXTGeR8XXuIpBq2MB28UhY0VoKNl5FTkr0rouo9/ul+w1V4AAABrAQIUAAAABwAJGAIA3Ex7OpUBAACGBQAADAEEE9kFH10HFQ0IgggAUEsFBgAAAAAHAAcA9AEAACpLALe0PuBuDLYubpWRe94mQ/Jy8AQEHAkaAIdZOLiEcJYFJNAJBoCMTTiYiHDWBCREyAaARSMcrEo4MwISt2UJgIbB8UFAgth5Dq/iKSw5ADACegIR+gRagABizhy8BC6BdtnKtGlHIQwPd38Awg0Oht4QJppc3EJ3IR0um8VXLbguUe6SzXi6FTY2l32xyUGUgovl3yDMlDOcloACrOmgBsgoEJdFshUyBj+LWUHgvBAms9bES6CGnpqh1gMUIL+ZDGYADzMRZQC4dGUGFYwTJlcHb32U9nLiaFs=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: a99a8026-3b39-486a-8c8e-cb18d0109718.plan-archive
      store.loam.dev/size: "2468"
      store.loam.dev/written: "2027-01-08T10:18:30.390288941Z"
    creationTimestamp: "2027-01-08T10:18:30Z"
    labels:
      store.loam.dev/group: workspace-722a54aa-139f-4e66-84ac-baf65da9b7a8
      store.loam.dev/part: head
    name: blob-6778ccca545e92248de4105c2037798c
    namespace: loam-data
    resourceVersion: "983"
    uid: ba9b0581-b7f9-42df-a096-bf3e98ccb9de
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFuZwlv/TtOBi0dp4/ON9JveHq3O5jHUX3iQImtcF87wSi1L/1kJAQhKQAotS/9ZAARtSgAVERHbG9iYWxIZWFkLjAuMAAwMDAwMDAwADAwMjEAADAxMDIxMAAgZ3VzdGFyADAxNyBMT0FNLmZvcm1hdD0xCnJ1bi9wbGFuMDAwMDY0NDM1NzcxMDcwMgAgUEsDBBQACAAIAExSKF4AAAAGAAkAdGZwbGFuVVQFAAHwt0BrdJE/axRBGMYzRuMyiMiaKmDhlkI2u4fBkNJKUlhZKTKMO+9d3tzuzPDOOxtjJ1jZiH4EIf5PsArYDSJoaeFXESwld7nAoenm+Q08v4eZbHHlpbh9w5Pr0QA9KBiI9NBRV6JbexSxZbRrp7B4uHU3E/mWvPPsNZrvi5eeiq/7aH3kV9+yIjChHRX72hgwb1zkef5rYeEzE45GQEER+FY3kHaunpYro1mXnUZbXJMXet1GyJczkV+Rl+dbdp6fk+e3mX3+R8jf4sVbbQxBCOlL0yJYVo1WDRDjEBvNoDx06Wh2dQb3hP0xG8PehH9qXTNWs+KPk9QBbzuT3nkdwq4jk94TMO2pTj9Oh9Pjrkb+N6NNR2GMfmJXPdB0ATqbDqOdMx2c5BPXQfTmeNZMHQOQ1R2klYsGhjq2TEt1Wa+X60+uy/89ZS5lJpemf/FBLA+qwa3Vql6tNu7V1Wa9sTm4ef+HED+F+BsAAP//UEsHCINaNtVrAQAACgIHc3RhdGVEis0KwjAMgO99ipCzDAfu0lcRGaVELcZWksbL2LtL42HH72cLAPgl0dIqRricBncSSfcm7/UoOE/zMi3og5KUxBjh7MilUnrQuP69Wf9YV4yw7S6EtJlkGup6c5WflF+rkBr7WY057OEXAAD//1BLBwiqcgYcbgAAAJEMc3RhdGUtcHJldh9jb25maWcvbS0venpfbG9hbV9vdmVycmlkZS50ZhzIMQ7CMAwF0N2n+Cp7L8HKzuzSTxNBHOT8AYRydyTWd8I1q8TA9sGle1txLh4HBzyJZx+CCypE8C0kY2fWOFYTM/3es+FrwOa3B2PHUqTX8qdp034BAAD//1BLBwghlE9RWgAAAGATbWFpblTMQQpCMQyE4X1OMeQAvUHPIsFEKNhWYuJGenepXb3dMPx8bu+ZfjdwmLs8pvebSgiDu7TB+BLQxisDFSyqpkyLZsa++CPPtBP9JyquTtlKOTkt+gX+hZEYWQAAAG8Vb2R1bGVzLmpzb4rmUlCo5lJQUFBQ8k6tVLJSUFLSgXBdMotAXD0lLgWFWq5YQACdpWsdKQAAACkTAAkALnRlcnJhZm9ybS5sb2NrLmhjbBTLwQ3DIAwF0Hum+Eru2aS3LmCKUb9kTAX2ge2rDPAuvL9caDQFF7rQQ+haIRmjS/AjZhtl4wydU9qYHXTGeR8XXuIpBq2MB28UhY0VoKNl5FTkr0rouo9/ul+w1V4AAABrAQIUAAcACagBAAxUAh8FAxO1FVgEzQQAUEsFBgAAAAAHAAcA9AEAAHUFUCCAAhiAMrIDdzQfaGUcynB7JmVLHhePCDiSBuSw4cElwFkzJM6BgLrLdjAUcpaJRFAziMQCW2js4E7kzBCJ10pADXFwYMZ2IOfwjadvOQCGAGLbQXMJmAX25EAvl7xdtro2bQuhK4vvETUGNwfrysqUN57AafaC2jvJdE9HNL8VHtqEam+/wntY0Tet8Lg6m0qhU5+AGlCKE5gSIFYGNUBQIC4z2QoSg3OCBgTOlzCZpYmXUENPLWo9pAD5mewzgMdNRAPq0sUMChgnTL8OhhJhfUreNZM=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: ec76a53c-3e61-4b54-afca-b90a27be7738.plan-archive
      store.loam.dev/size: "1367"
      store.loam.dev/written: "2027-01-08T10:18:25.306013227Z"
    creationTimestamp: "2027-01-08T10:18:25Z"
    labels:
      store.loam.dev/group: workspace-900fc8bf-afe3-49df-b502-310aac19f810
      store.loam.dev/part: head
    name: blob-686c08c75dfd0202d5771efb011e72ae
    namespace: loam-data
    resourceVersion: "834"
    uid: f65d7ba5-40fc-4b31-ad98-a1b7a7540489
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFwrB/IrO/vQOaKsQBTUOmP3YnqOo4zNBLg7PQrpBaGmyi1L/0EACkFAHsidmVyc2lvbiI6MSwidmFsdWUiOnsiaWQiOiI1Wk9PNFFBUFZVTlhER0dHUjUzMjRDRjNPVSIsImxvY2F0aW9uIjoiczM6Ly9sb2FtLWRlbW8tc3RhdGUvZGV2L2UyZS1pazJ2d3gvZHJpZnRlZC50ZnN0YXRlIiwibmFtZXNwYWNlIjoiZTJlLWlrMnZ3eCIsIm5hbWUiOiJkcmlmdGVkIn19Cjy3mUo=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: claim
      store.loam.dev/size: "215"
      store.loam.dev/written: "2027-01-08T10:18:18.524710178Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: state-246cde85c347d0552ee33d42ca574bde
      store.loam.dev/part: head
    name: blob-72c852eecf1b301cf6550516ed3ee3f2
    namespace: loam-data
    resourceVersion: "616"
    uid: e447ce4c-8682-4f86-8eab-f2f3a1e9112c
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGpdSXJvowN4Z6eR+J1NATr/O9i9Pbgkss1uIGk98UiESi1L/1EANEAiQ4AKLUv/WQADR0OAAIcVifwrlgAjnAoWlGEJgHBL9cTSbkfDbEYVluKokr4DWS0srKJ7JmsYgMbBgXFvq8rjNJVU2Kus7bnldlz8Vz8D4ADirydeXr7RONY1+oDDojgbVZqZVZqhZ0UTSiUhV9E6S5W2w2DgmJb0HptR+rO1jSU4GDwYEGQTBhUpBhUTXnly6KKTDNlZKOnpho+zGYqzQpspr4rOiVCMmmf3TjFwP6AACTgEUmOHQdMjqUIgzfSdIwIIo7DrmiAw8Yx9kk8lAkDxEFEJHLqcb7rovD/Hwtar+146v9nY7L/fzZvsCu6YT1Irfbak0orNbRi/9PipLBtO/WGz8K6WmztqpL1/s/mrZoSc9vbuy9arkovr9a+7Q0rBbVd77BDmiQHZJIeDwgz8+W6Kd8VVVNe+bJHou67Kr04BwNJwwUkduq7lqK6w9LEEjuONDE7zMzM7LBjF18vWE+CWgoBIwAVXfWD1skJCFsJUK0Ogn1ZMLVUSFvnElcGWrsYrA0FjeYghIX1zoA6A24Qpp3ANAJEk0ENkFEgLotkK2QMbhK0gsB5IQwBW1Mtgbp6aoYCD1CW/GYymAE8zESUAeDSlRlUME6YXB0kom10V+FywA==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: a99a8026-3b39-486a-8c8e-cb18d0109718.snapshot
      store.loam.dev/size: "517"
      store.loam.dev/written: "2027-01-08T10:18:28.290910511Z"
    creationTimestamp: "2027-01-08T10:18:28Z"
    labels:
      store.loam.dev/group: workspace-722a54aa-139f-4e66-84ac-baf65da9b7a8
      store.loam.dev/part: head
    name: blob-73660d64907ea86cd67bdc6dee984b4d
    namespace: loam-data
    resourceVersion: "944"
    uid: 54ab75cd-915a-43f4-b380-6f44cc6fe90c
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHC7JYgoOprPnoRRFyV7nz4yzZshaSEq2XAA7ezPXAU/Si1L/1kuwMtGACyOK0n4MzMACxtQwyL4CZMvGOXwcQDfFQHZxjUhSXgK+qxSXJnGGMMQ4xxAJ/Pxz39dVTr34vHn5aTlB69EoSgMmvq0iUKj8efdsgjbvc6gfMZD8Th4/W3yFUH3SaKshiOyFFJ75isijaqaZoa3TZtXeQqy6ULTIeidC5fg3ypl8CwGNEkcVODatSIqhhRRTWeSg0r6rjOsqJL3/lqjX6bb/fxsPt2fs3n0t+j2T3SP1+b36HPh3qDT/lNN+jQh3pLf3wJMvXDDnmU2OBDJMK3r1065zMOuUvfn6nh5pD/phvstmICF5vnFr/pBhOf91zCox9eLOQEuvT83U3rh1/D2e6RzuXPVLo59HH4eECAvSzNpLOPe+FKrhFCSbAM2EYpTLXDYBwGMmVYknETLYoUcDYKaIm0gVZF61QQ9mSqmMsOooo3bRSYd9tgScORgmkf1zSYFC0SYFwnomwYC9vug5JgKRqIPW0TKaj2cU372YkVskuUZC1SHISOdf2kZQSNLQc4sqBtLpmWiVzTymSahlzTPu51GTAOozDVXVk2rGA52ATSBkauaT2uaR/XtI9r2kmmaYmFu5Br2se9HJA7Owh52om34S1dMBFs2g/ibfTqRrNcOJFMixp7kCkL5VQwLax41U4KHlPYxBiMs5PsYidT3URgE0eyi0XItExZLp9kYIbRctlEDEwqgs2wgnERezWDcKZL3/l3/qpD3m3Fc1fr33wPHv3wQ6ez8DRIBx/fTl/OIXfpO/wy9THVPdIfh9znOeSVOqoqmihpk6SoMTWqVBkWRyvJEePGkByUZEnVx8ql7+t5X3Xo42Dk0jHd6N/5OuQT6NIxm2oc8n2tguou30QExEbK3MRLv4hVrGSkiIpISYoYLRZSszfGpWMdukf6Vx1+oHukf4jpxqFIev4uqH/jnhsA3GvUcYPBdhCmfatomexsvkk1GcoTg0Bx7U+OIi1UQrGCiR6DAwIjY9XFTokhjb5k/zHkGEoPytrT/W4IBVZIoD4lMmL77EGUHQAxUrK+V54=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 7a0c4988-fb53-4e67-ac50-a99ce3c0f6b1.inputs
      store.loam.dev/size: "824"
      store.loam.dev/written: "2027-01-08T10:18:18.856758792Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-9af5b611-859a-4643-984f-ff871a99f5c5
      store.loam.dev/part: head
    name: blob-73f658be261047afb7b2f29ae4e2ce9b
    namespace: loam-data
    resourceVersion: "652"
    uid: 2d1b1efd-7e15-4f9b-a1de-3b8be724768d
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFUYMSjUqQIhN7Ev3O+DOhj2qcy9SaOVOZoJ6d0U5/aYii1L/0EAHUBAEQCeyJ2ZXJzaW9uIjoxLCJ2YWx1ZSI6W3sibmFtZSI6MjF9XX0KAhAEXICUOQGu/+DK
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 200669e3-d52a-4918-bc2f-fbd0acb2e695.outputs
      store.loam.dev/size: "96"
      store.loam.dev/written: "2027-01-08T10:18:25.599225233Z"
    creationTimestamp: "2027-01-08T10:18:25Z"
    labels:
      store.loam.dev/group: workspace-a573bad1-2385-43b5-80b5-7421b97a759b
      store.loam.dev/part: head
    name: blob-75bb31ccc991cb0124e24d4c230e456c
    namespace: loam-data
    resourceVersion: "845"
    uid: 0951bbf2-c0c0-4fb4-bbf8-32ddf0983472
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGt8p+gGloj5ZTMQVJA0T8RfyfYIc/a1Hng9cHQqflojSi1L/0EANkAAHsidmVyc2lvbiI6MSwidmFsdWUiOm51bGx9CgX09lQ=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: d4587844-dbe6-40d8-ab3c-a91e9d4d5add.outputs
      store.loam.dev/size: "77"
      store.loam.dev/written: "2027-01-08T10:18:26.363147318Z"
    creationTimestamp: "2027-01-08T10:18:26Z"
    labels:
      store.loam.dev/group: workspace-722a54aa-139f-4e66-84ac-baf65da9b7a8
      store.loam.dev/part: head
    name: blob-7689b8379001ffd6e344db2a1e8cc83d
    namespace: loam-data
    resourceVersion: "870"
    uid: 209573eb-4eee-4fc2-a18f-271f08fd6edf
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGhvEs1Cj+hA1INfc5K+7F6TQDntr6v4oYpOYFt6LOllSi1L/0EAEkHACi1L/1kAAvdBgAySyMfUEviAKAUSUpAd7+gJoYU45Wb32QqYk7yVkCjatzUFguD2lKG8MB9iSr2Jao42A/Rz5mFOWq7KcPBA/sh2kI0DXjaUnbwaKtCYOwQZd4+uAr8XGIZS3qmPOQN4/D/SKO2lAGobWSxMnm0MnYIMhA4KMCAfGHtxFvA8kzPl5LpL///vxwdKV2CRBNcMhAZAJ5BBdrFyApLxQoTJBdJYVcCyrCmixogo0BcFslWyBhckItZQeC8EIaAramWQF09NUOBByhLfjMZzAAeZiLKAHDpygwqGCdMrg66ksW8U1f0sw==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: db4f0b5d-8cbb-4c7b-b568-b6c32cdbac7d.snapshot
      store.loam.dev/size: "283"
      store.loam.dev/written: "2027-01-08T10:18:18.772590293Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-6bbf3828-cb7f-414b-b953-65b8c4156ae3
      store.loam.dev/part: head
    name: blob-7965ef0c30d883e3b1f446a8b891d4b2
    namespace: loam-data
    resourceVersion: "641"
    uid: 91b204d3-0d27-4681-83d5-62e096ef68ab
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQF/qfqabFlT+ckv6Zo0lusvRzkd6vLFmUxLv4+oNSj1cCi1L/0EADkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlMmUtaWsydnd4LWRldiJ9ChQmoEY=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: environment
      store.loam.dev/size: "89"
      store.loam.dev/written: "2027-01-08T10:18:25.000685161Z"
    creationTimestamp: "2027-01-08T10:18:25Z"
    labels:
      store.loam.dev/group: state-246cde85c347d0552ee33d42ca574bde
      store.loam.dev/part: head
    name: blob-811f5b2d256256ae72cf2b5bf563d895
    namespace: loam-data
    resourceVersion: "817"
    uid: d7a42b37-7ffa-4651-a92c-e39681cdc80b
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHw7EFMlCe8raKiZtXT+piDXHlhdul3JxkRu+a/zdYEVSi1L/0EAEkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlMmUtaWsydnd4LWxvY2FsIn0KaeKUlw==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: environment
      store.loam.dev/size: "91"
      store.loam.dev/written: "2027-01-08T10:18:24.868537584Z"
    creationTimestamp: "2027-01-08T10:18:24Z"
    labels:
      store.loam.dev/group: state-a9ea401045e2c1a9f1f3df5e98e871e7
      store.loam.dev/part: head
    name: blob-82444c7de5b1dcf0cda6be7503a69cad
    namespace: loam-data
    resourceVersion: "811"
    uid: 0d84df30-a155-4d96-bfca-7b1547d5f268
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQE1fOKogH47A/id839CCgPkpqE39LZ9zfZWB9r7QWfL/yi1L/0EAIkEAHsidmVyc2lvbiI6MSwidmFsdWUiOnsiaWQiOiJTQUlVSUVORVZLNVZLNlhFWlBYQVpJMkhJRiIsImxvY2F0aW9uIjoiZW1iZWRkZWQ6Ly9lMmUtaWsydnd4L2FwcGx5aW5nIiwibmFtZXNwYWNlIjoiZTJlLWlrMnZ3eCIsIm5hbWUiOiJhcHBseWluZyJ9fQqyO4aq
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: claim
      store.loam.dev/size: "195"
      store.loam.dev/written: "2027-01-08T10:18:42.143155653Z"
    creationTimestamp: "2027-01-08T10:18:42Z"
    labels:
      store.loam.dev/group: state-254912147a7529bf5c5e8403abe7b4af
      store.loam.dev/part: head
    name: blob-8efd415fd38270195784f29b4da3580e
    namespace: loam-data
    resourceVersion: "1231"
    uid: ed473003-6827-47f2-8b65-c93059a2dffc
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHTBsiP/0hl+NTXRU3A27TbungotZJ1h9lnwb652hD+2Si1L/1kiAcNEwACpGUocIFtAMBEBExEuG58fEvKaUryUXxbi9x2BjPgTt1NREQpvXXoqHh0M+oxaVRnSwUA1wNuf4UkfvW4GjDl90MX+8Vm9Nv/CnkFg9IEtiTMgllPL4ZlWJxbrBje4uZpkl6SOTtSGOAKilDSiWwrjFVEy0l6kzBWEW8BBQMKJOQUxipiFRJFNSaOwIvktYXfYt20xcprVmOmrKZJCK4JDUU4QJUj8bhSEFBIYyskcVB0A1I4Y8/9o6jGO9uOI0ZLxZQNQVDS08qIjjXMLAbWkqRZ7Ra3lmdRWI/rtgqLJHnMmL2zD86m9YGSUt7/Zyz1gJv7/5HpjDCxCIEIaQTrIzDBAeLgrOwHG5NkRMiSxJEpP2RfQxxZ2jvbb5L2/68Od3a2k3WaLfdXyONXj/9XK/uRatw72wwCirTkznaNuLH//yvHne0acWP/Xznu7KSVQeu0v0L2ac11a6zh5lkLu2Qx3JRVWJ7Fam1ZXDfP3tmGuCOM9ldIu7MRQ9lzf4UsM2DaoK1CktOCpWy6v0KWOxsnOGU39leOSgA/y6Rrbsg8E/AnFwAGtiQPugPwwDzNXYEM7xmRBvSJEzCC9ElihIK9KewERlAwTxwACgx6nRMGEDiPTGyADIBLAP9K4GcCQQQHYCsDy28MCQp6pADZVWgUEhhg4RBwaBLjWjKDrGEub8NBqPZ4xZAAQzI+v1kjGRP0V7lXjs414CeDTOJwRA1UHSByP0CFSV0fUMV0ZS1bOGvqwIg4XMNnxoWX8VKEPXBK4qEbv2yUcwloYyiku0Go4gFoPHYvuOLbfPGGpxP3dx/U
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: version-0000000001
      store.loam.dev/size: "660"
      store.loam.dev/written: "2027-01-08T10:18:24.89976392Z"
    creationTimestamp: "2027-01-08T10:18:24Z"
    labels:
      store.loam.dev/group: state-95d6746c26edaf95fe16c40aba768559
      store.loam.dev/part: head
    name: blob-942835c0dcc199763e1bf05a784e371a
    namespace: loam-data
    resourceVersion: "813"
    uid: 2085b7f2-a722-4895-afb6-42d475050961
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFcDVhlYuWXrpDrb8DQnjqwLuTsRtZa75Y3lPPRQIYjwyi1L/0EALUDAFIHGh1QbwPDkPnemQw74y2rM8DM3sYw8hRflDkdKKJE0YCq8trrR00yXWrRy+7wNQi7WKZGXuB6xtbduT+kex3lo7RIQi8n9NDo43CYRYExcKBGDQoEQ4AebXjtnqn1K7BNL8E6yjdNPk0FAwBM5eGZ4R2bMgPNzwua
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: claim
      store.loam.dev/size: "168"
      store.loam.dev/written: "2027-01-08T10:18:18.535480307Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: state-0a006e42d7508d2cec8984258c6e2d08
      store.loam.dev/part: head
    name: blob-97f54dd13af9f911c68b99701e8586fb
    namespace: loam-data
    resourceVersion: "618"
    uid: fe241f2e-9986-4b44-887f-6f0238177351
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHT4bps7/joLzg28wyeaUNDaTAsOuX1fcuxU8gAYz9WeCi1L/0EALkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlbWJlZGRlZDovL2UyZS1pazJ2d3gvYXBwbHlpbmcifQoVXrFx
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: in-use
      store.loam.dev/size: "105"
      store.loam.dev/written: "2027-01-08T10:18:43.212706216Z"
    creationTimestamp: "2027-01-08T10:18:43Z"
    labels:
      store.loam.dev/group: state-254912147a7529bf5c5e8403abe7b4af
      store.loam.dev/part: head
    name: blob-9d6cba37b86a305365c7a7ecee35070d
    namespace: loam-data
    resourceVersion: "1267"
    uid: 5d82692a-86cc-4e57-ad92-219fba6492f7
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQExjfDNOzHIRo5FG7ImpRjV3GzHNm77ThDE7eSAWqmB4Ci1L/1kTgONCwBSGUchUGedAGR0g5KuKW1AaZ2UptRGVTVALGIwGEE14GZmZjgBE0IdTMCAIkchM0ApBJYBgSJRmKTYggBSqKEghoFojMvtDNT07WxQxPoxp7KNUeou6/xiLmRqQiAOh/WY6ISYtL4Frl3kjWzaCDYbPCbgiDV+ulFah9tMXk3vCB3z9dV0oIUswm0aB7ujd+U4Ea93BLG7uiKbJIhqpmpxaKKFwVDQIlklKYzCkuhxKF9v7tL6wsfscoX4di7Uq2+vs+2H9cjPteal9W04E3p1AHbtuGgBeI7A4DZX8CD09X2Sr77QQV+9bZOcz9e3vefqDbtEE7KzsQc+JiHc/nqMC1vLS4f1uA1nQtkqjF5ceHWDYPg6PxfhFrDOBz7mUhwAhxFCQfPyboGggdQLJ+QC7XpBF/EACqIvCESCrmAAA+I0EBBhbNXSZ7OcM48ekwHODlQtv2lE44xwIopChhA/jjEGwUIiJmsnkVsRTcpZnQEb94CW
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: a99a8026-3b39-486a-8c8e-cb18d0109718.plan-json
      store.loam.dev/size: "420"
      store.loam.dev/written: "2027-01-08T10:18:30.275847191Z"
    creationTimestamp: "2027-01-08T10:18:30Z"
    labels:
      store.loam.dev/group: workspace-722a54aa-139f-4e66-84ac-baf65da9b7a8
      store.loam.dev/part: head
    name: blob-9e0af425fac20a63f4aa3443bcf47c75
    namespace: loam-data
    resourceVersion: "978"
    uid: 10980667-5e73-4a05-a584-e22d0ffc3c42
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGiUXSUD+0wBHplWZwPISFowYLvwTFr9qCTGQHhq1Ffxii1L/1EACkBSREAKLUv/WQADd0QABIiajNAh7YBz3eb7bPN9luvartSnjeFA8S2vSzB1sDiO0YycCziR6k7whAJPa1us1VW6cnWBAmZ5sj4rEtnrHoZY9XL3Ct2VWy2TAvg9MsAWColubr0il0yyvis+rgnGB1KRkt1KGVZ46Vl/iaJRFA8VLQDhAbk7rvR3RE4fnFTZ0BoNNzJSU/kpCfrQE9EIoF4BkanUjHFGEg8NTYpdwNyxuxKGUpVcsYNAhIOBywGTEQMJDivBmQImWLxg3HJoovo4Iglnt5FL3peBNCLftZzScVExF2y49My8RkWFB4JD+Sss4/IWei5pvpkDJ8GCMInxuCDT45b6KM0SSSC4qECArl0KJ9lzen/W8bsShle+n/Jlsv/N8zdxBjsqN40K/dmOSON2ezrb66Be1pvnBMsULCgKYi7dJ5edXFb0GaKil3/hrmjZLRUd/fqgxZWz8rr5urOU2OTcrcM5g72vFD6LneuKC/2y948oCiCougBJSQo7O5WqiPjsx7IEDLF4gZJ9Vk9K46Ew4SBL0Db9KsUo94sFC20TQNFu83u7u4266wDH0NUjzKrAgEmALxABdqJzgpLxTTNdL6qsR4UEr52yBHbKapWA6mVdUC1VFBb5yhXBmW7GHVj654JdQY0AEo7gWkEiCaDGiCjQFwWyVbIGNwkaAWB80IYEbamXQIV9NQMtR6gAPnNZDADeJiJKAPApSszqGCcMLk6Xv6YEFp97Ew=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 200669e3-d52a-4918-bc2f-fbd0acb2e695.snapshot
      store.loam.dev/size: "605"
      store.loam.dev/written: "2027-01-08T10:18:18.803961391Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-a573bad1-2385-43b5-80b5-7421b97a759b
      store.loam.dev/part: head
    name: blob-a5b7f2f1331d7e004c6b065500e06663
    namespace: loam-data
    resourceVersion: "644"
    uid: 8b741655-5cd2-4563-b8c5-80fa7eabc535
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGF0FuEyGsu8xot8axH71fQJOL3UNRB+7ttGvfCDypZHii1L/1EAM8AeQ4AKLUv/WQADQ0OAMLaUifwrlgALOdJFJmEVhHRJ9Yyi6izbMI4qjfYIGD3OeYAUx0WhzcnbgMXdo2UdNWUmOus7Xll9lw8F/8T0IAib2eW3j7BONa1+kADIniblVqZlVph96IJhbLwC0q6i9XWAmCCqJ7ubE1DCQ4GDxYEyQRgoigGVVNeCbNok2mkjGS01FNHiNlMpVmBzVR4RadESCbtsxmnmNgfgDwEHNFz7FhAcvwiLN5I01REEGk89qYDHhnHWCjxUCYMEAcRkcinUxNeF43//1TQem1Tn/5/Nib7Y2+aYcFIrfbak0orNbRi/9OurfLSPr0jtLCuFlu7qmS9/2PxVk2Jue0NXkhZrkovsNa+7R0rBbVd70CkJz3pIT2H48HMfLluSnhF1ZRXwux504VXpRfnYCBpOOSxU+G1FNUdfhI/dpwnMTvMzMzssGNHwV6woAS1FAInABZd9YPUyQkIWwmoVoOolVUwtVRIW+cQV4asTeBjB7vaBKAgBY2WocKS0aGYLFpXww2o0+AOYdoJTCNANBnUABkF4rJItkLG4CZBKwicF8IQsDXVEqirp2Yo8ABlyW8mgxnAw0xEGQAuXZlBBeOEydUBV66EwPiuMhI=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: d4587844-dbe6-40d8-ab3c-a91e9d4d5add.snapshot
      store.loam.dev/size: "515"
      store.loam.dev/written: "2027-01-08T10:18:18.772184994Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-722a54aa-139f-4e66-84ac-baf65da9b7a8
      store.loam.dev/part: head
    name: blob-a66bf8b03d8aa450d17c6586c134a6d0
    namespace: loam-data
    resourceVersion: "640"
    uid: 85f144d5-39a8-4357-ae88-675d2e88170f
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQEQDZmytz3YhCOJxQt2e7GWtLFlBFYi1tACDY0dRfzakii1L/0EAGECAHsidmVyc2lvbiI6MSwidmFsdWUiOiJzMzovL2xvYW0tZGVtby1zdGF0ZS9kZXYvZTJlLWlrMnZ3eC9kcmlmdGVkLnRmc3RhdGUifQr8TTiX
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: in-use
      store.loam.dev/size: "126"
      store.loam.dev/written: "2027-01-08T10:18:25.111742484Z"
    creationTimestamp: "2027-01-08T10:18:25Z"
    labels:
      store.loam.dev/group: state-246cde85c347d0552ee33d42ca574bde
      store.loam.dev/part: head
    name: blob-a8f82ee2aac0b94fcd20e8c0e0812d09
    namespace: loam-data
    resourceVersion: "820"
    uid: c2178f4f-cfee-4e8f-9d16-9cd3959d4d31
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFf9TWAun60PEunanp8n2C75+XyDVklVy+Q2dSrIpiABSi1L/1EAIQCVQwA4lpKIUCHWABzqckFcPtCRuJDPFo4XnrHJUOJnQUBrD3mnJTPBGqK0s24sCl4luC5rQ6FrSbbVorJqjGQTb5VhyLRbKPJFt/GOzef1/dRx1jYRLgQ1KCcLCfjJWtwHEZRRtkBYUxZRDkoQxSxJMhhwQqKgOLc66zFldNpUEq9bRc0WoIn3rafyvia4gMAr0nXpgMgNcJAYh0uaw0JMl7TKNKnUtlC+jS615dJ0W3bKuH1uA+cUlx4Wx2TrSbbVodegzLe68swkLdtWx1nTrrXdzpt3LZtdeD1nU4bt2114PUoJ0NO6bY67jjMsigsu2ALQxRGFWGcAAGEUQIOiLPKmAGBuNcX0n3N3VZH4nWnDW68rY4vhCUhJG8iKC0UwpW31WHw+pNahNu4rQ4CIwBJDPGWfCHDnsszcBCtPTxjJ2SY0XuGCQCkADrD8ScLTloBKwaUCwIqTOr6gCqmK2iztbOmDowIxTV8Zlx4GS9F2AOnpB+68ctGOZeANoZC0hsMVpEWLgxZ3tt0AlIXtPo=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: version-0000000001
      store.loam.dev/size: "446"
      store.loam.dev/written: "2027-01-08T10:18:36.891755381Z"
    creationTimestamp: "2027-01-08T10:18:36Z"
    labels:
      store.loam.dev/group: state-abf996dabd4dd606fb25b0e3c244719a
      store.loam.dev/part: head
    name: blob-ab28f9b3d18dfcbb218cf365af4b1672
    namespace: loam-data
    resourceVersion: "1108"
    uid: 1f16ec0e-3495-4ddc-9f1a-f6ed9f46ac4c
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHw7EFMlCe8raKiZtXT+piDXHlhdul3JxkRu+a/zdYEVSi1L/0EAEkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlMmUtaWsydnd4LWxvY2FsIn0KaeKUlw==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: environment
      store.loam.dev/size: "91"
      store.loam.dev/written: "2027-01-08T10:18:43.203704068Z"
    creationTimestamp: "2027-01-08T10:18:43Z"
    labels:
      store.loam.dev/group: state-254912147a7529bf5c5e8403abe7b4af
      store.loam.dev/part: head
    name: blob-b4b6c88f03bc234b7cdf3a47439e8f16
    namespace: loam-data
    resourceVersion: "1266"
    uid: 4bb3fc4c-e19a-461f-a76f-b8bf3ebe8ba4
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHw7EFMlCe8raKiZtXT+piDXHlhdul3JxkRu+a/zdYEVSi1L/0EAEkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlMmUtaWsydnd4LWxvY2FsIn0KaeKUlw==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: environment
      store.loam.dev/size: "91"
      store.loam.dev/written: "2027-01-08T10:18:23.614676159Z"
    creationTimestamp: "2027-01-08T10:18:23Z"
    labels:
      store.loam.dev/group: state-95d6746c26edaf95fe16c40aba768559
      store.loam.dev/part: head
    name: blob-b9bbdf2d296be769b97fd588af9ee898
    namespace: loam-data
    resourceVersion: "785"
    uid: 196a8655-7f77-4b76-8b76-367067d62705
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFkvME7QvJXKzDZ6pnPPMw7VdMcfjFHByJ0Trz7q/qrICi1L/0EAEkEAHsidmVyc2lvbiI6MSwidmFsdWUiOnsiaWQiOiJZNTY0Uk5XRFFCR0lET1FLT0VLMzM2S0FZTCIsImxvY2F0aW9uIjoiZW1iZWRkZWQ6Ly9lMmUtYWpyaW94L2hlbGQiLCJuYW1lc3BhY2UiOiJlMmUtYWpyaW94IiwibmFtZSI6ImhlbGQifX0KjTkX5g==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: claim
      store.loam.dev/size: "187"
      store.loam.dev/written: "2027-01-08T10:18:34.765150886Z"
    creationTimestamp: "2027-01-08T10:18:34Z"
    labels:
      store.loam.dev/group: state-abf996dabd4dd606fb25b0e3c244719a
      store.loam.dev/part: head
    name: blob-b9e1698c82ad4d0f4cc5c2cf72d46bc4
    namespace: loam-data
    resourceVersion: "1070"
    uid: 0637924f-c8e8-413d-b9da-86e177b59876
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQFf5lB/T17eJiV5F6c67ZwjoPceNHoVCxGHWYnjl4vBwyi1L/0EAI0BAHQCeyJ2ZXJzaW9uIjoxLCJ2YWx1ZSI6W3sibmFtZSI6Im5ldyJ9XX0KAhAEXICUOQH/jfUM
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 2dfd9497-4c4e-4083-9466-270858fb4b41.outputs
      store.loam.dev/size: "99"
      store.loam.dev/written: "2027-01-08T10:18:41.895450956Z"
    creationTimestamp: "2027-01-08T10:18:41Z"
    labels:
      store.loam.dev/group: workspace-b06380ba-61d7-40c8-a2c1-c033edc31683
      store.loam.dev/part: head
    name: blob-c65e74564741e2739c353a00a9979b53
    namespace: loam-data
    resourceVersion: "1215"
    uid: e5a7249e-248e-4722-84c8-a42e9fb04c11
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGQRHlxRV4FOgMkY3w8B4wQdCdlLgjjZzS7/Vl2bKV4Qyi1L/1EAPUApQcAQhIxHHCnbQAkQntzalN2kKiZbJMbCQAgzY0CUwmqil+ttVQIi4UwOTO01lgqhMU9E21Vm8q0Xkiv9JKL+3707L4EaQd2mYbQ2nsSiJBkozgNQ7lffvIc/L0Xsnp25+wCXxBae09ORR5eDM/GZOKFu9qkTeDZPY1FAeLlhNVGug6EpAPDeTRJjLx89cB9eSIF/fKTBi4ev+dJx8tX8Rhg4zEHpwKZs39XKvkcPCvcVRqLAoRJgldSyS8PGAD8vkkVZ2IaD07FWRAADwbBYgM4tgGdZgprIRjC050YGvi2xe8SEztYVTY4C0lVVp1ZMTXUGGdlBjib/v0=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: ec76a53c-3e61-4b54-afca-b90a27be7738.plan-json
      store.loam.dev/size: "296"
      store.loam.dev/written: "2027-01-08T10:18:24.872571498Z"
    creationTimestamp: "2027-01-08T10:18:24Z"
    labels:
      store.loam.dev/group: workspace-900fc8bf-afe3-49df-b502-310aac19f810
      store.loam.dev/part: head
    name: blob-cdffcc47489abf6479805c3ad4d8d8d2
    namespace: loam-data
    resourceVersion: "812"
    uid: 7b3a307b-61de-439e-87b6-4cf488da9488
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHCT+jLQRGYVZ0cqvDGBWFojZj3IhWfcRDt0JLGwFdL0yi1L/1EAOMBlQ8AAmd1J/CuOgAAInHLQWGQaOkjVUCmZfEg+vQwTmCightNj8x5+Aw8I9ooDwCbDcTm/CilEIJUNB9RJan3qBpC+4E8Uj4S8wNCCT7Ie3zBdIfjqa0ItsqsYUNlX3c+KaUckyUzlVTUEkQnJCmG4OTnRc/xJPqY/PTjOyOpd/EVQ1u3szuPIIQ8EjMFYRQ53nuQIRBWDkgriGooevxm68Xctmyt7myeXa2S9/b2+M6kfRfftlq2G41otbrJqWF3TpvSprJ+fGMstnfx1PbElNSdDcTmCGwJIAMEE0LmYKoCB5SvbLImGYVtj+WSRCZLo2iLs6m5UCwWksqFMVaCjSjSwiFy4RyyaU0OGosiE3ZFqDWpWKyJY2oqIhMmqVgshcrFRhSLtmAwcUyxaCoMpkgSmTiHCGUsm5UBi+nxm+3NavPOq43RtN7bGi0ikxoWcXHR6B7iM43V6s4p1tfjb6V3Lm9l6+M3TpuYfc138Y1xVMvuvCGpIZXkp99DQdQDgqrufg/ED0KPJx2RdECI+fFbzTJt3tmcYn09/tok5s63ajHkrWxtWFcLqNDqlZAB/XSDJZbiYzCDo4fBr9GImG27Ho9d7l18z8tpmXfxzWFSc+fFW61mbmveBQgAuGsQGEe8HIPUvgaN7RN6K2JmTiyfOoelzgCd0Q==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 2dfd9497-4c4e-4083-9466-270858fb4b41.inputs
      store.loam.dev/size: "550"
      store.loam.dev/written: "2027-01-08T10:18:40.239120224Z"
    creationTimestamp: "2027-01-08T10:18:40Z"
    labels:
      store.loam.dev/group: workspace-b06380ba-61d7-40c8-a2c1-c033edc31683
      store.loam.dev/part: head
    name: blob-d1f720dc78df2171ca27281904be7357
    namespace: loam-data
    resourceVersion: "1179"
    uid: 13b3cb50-cb26-456d-98eb-4ccc59925048
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHP2xziMrSUoVRWrcQuP6/ZcKHh2sNssm66WdM9/FzA2Ci1L/0EAM0DAPKHGx1QywB4yqNCasheqNtl9kydFDELa0KiXQ+7ru81A4Cu86bFpCDyvNWfniK79S4f3u9esp5sWkwKIs8nie53L1m3+sIg401Y5cOCxSEwyiAqNBkhDlCTC5N4DI+jQFYvNKd+o3rRR0B9YTBbPJoLAgBEMLBzNs22UyJm
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: claim
      store.loam.dev/size: "171"
      store.loam.dev/written: "2027-01-08T10:18:18.535639565Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: state-95d6746c26edaf95fe16c40aba768559
      store.loam.dev/part: head
    name: blob-dd22d0010a7eb02e6e105b8cc8b573fa
    namespace: loam-data
    resourceVersion: "620"
    uid: 849e04d3-0dd9-4e9f-a2ab-d286ebf2460a
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQG8qKPjIDQLxIPAwoZ/5O+dqJjHc2zmalQxSyIRrA4Gnii1L/0EAJkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlbWJlZGRlZDovL2UyZS1hanJpb3gvaGVsZCJ9Cko2Rj4=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: in-use
      store.loam.dev/size: "101"
      store.loam.dev/written: "2027-01-08T10:18:36.66013222Z"
    creationTimestamp: "2027-01-08T10:18:36Z"
    labels:
      store.loam.dev/group: state-abf996dabd4dd606fb25b0e3c244719a
      store.loam.dev/part: head
    name: blob-e22e3dbdd56f30fa804599ff6d10a165
    namespace: loam-data
    resourceVersion: "1101"
    uid: 29010f23-b88e-4a8a-81e5-2f578296550d
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQEwnf8mOGPB2hk9fL+CWoeiq8gwx5xm7hpQBAyntc3Gyyi1L/1EABICdREAIqyFJ9CwbADsv4fIwQQuIv4I10jbt9B/gMiyUxeQZxXq9ALu1sMo9Qj8XgBhaBEesjGSbPVUUqIiCnqmCJKT7aeqdqpSjVSxRhhWRZ83uO7EeZvvQr4UQ1Rpqt0TBFFRP48UaWprBT2WaGpJRsl+3suXw3Cd5Wu5Ex5zm4VyXHufb0zzN/Odb5b7Tnjb1jaGG5LRACXGDWjZEMi0bW1juD+ft+vRuml3btvaxnB/vjEa75t5mxujUuxOaHGBSKKiqSRYRim4tIxVPQSrNYKCjIGFh+tDsCBOMd95zdXu7oRvKMavorkNOyIyxq/C0RoG00w7KBnlV+HItEIxfhWft9ym0XUU88181xpGL0fBOxbhF2IuqAgKroUu4boDCTZe8JVFYEzzJOWiYF3ZptFZxBWsSCgahUklYjKGLEmoZsKqfBO4ZhEJrUnWpV0sm0VMKFkEVMGMdWkKE0rWMKlkSULZHA6uL0ooYObgkhSs65uwbNRwnRBors97ub281Tu3eI+2l+Ma3C4w3bSLjQ3IhmK+a+1auGvv/PPet2HUvtRv5lv77IbvvNKJoh5IkpiUTwSKVFmjylJKTjFikZwkWUmqI/V572K81Tvhu+fzGgW59vK9c9vWNob78xePYu7cu9mDcpZ8AzIaoMS4AS0bEqlIzecRH1GSj/hAIBPjeZfPa9z3zXxX7tu6b+b70yh455nP2+24Br8JBgDEayDorljoPWbHkBMwuQQNiJECgawtJw==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: 200669e3-d52a-4918-bc2f-fbd0acb2e695.inputs
      store.loam.dev/size: "610"
      store.loam.dev/written: "2027-01-08T10:18:18.844568644Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: workspace-a573bad1-2385-43b5-80b5-7421b97a759b
      store.loam.dev/part: head
    name: blob-e6de3a3e3444802d8ee9e5fe414f5079
    namespace: loam-data
    resourceVersion: "650"
    uid: 623e2e13-9b29-4b72-b8e9-c12dfbb4e715
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQHSf2XmzSYB2sidTv7ywfcm2Qa6xN5bcbeVjS+ekFSH0ii1L/1EAJkBpQ4A4uNtJ/DKbABANYhEnWqcib2EAIiQu78lrWGHqPHwWgAR3XrFxWFxsnhRAQBh2BCeXk4kL4hSUKSii6KiKtnFBDnThUWKkuLTVI1odD5PYL2J8xZfA3zppiCt0xQkJQqrEBbJyamUxJzokipGXTK6Pp/x7SpdZ/hib8JvHYfRruv8+d4oPjjf+Ga434QKxcTczbRy2pvbtravrT/flUw+OG9xUyq93oQN4Q0iHqAEBiwDC8O6AQwbJ5uVObZLy09k0qisjLt0Frf6SR6RTAMiiZXsAMsHzSxUEm9hq5mD0ZqsLG1S2cwBiWQOqH6YytIakEiGAJFg+YhwCQWWFx+RD1NgyUZleQuVjdpWIQIZ6/MZd8ZcfXMsJ9reruuPc9gopzk8PChAhnlLaxfrrn1z2mH4IjCX76FcRD/9+exxlNqTenC+Nc9y25tP8ZoeqSGoOlLXx8bJkRYtJyktZDuCpCnKBfbUz+e7bVx9E97ifF6jX9cZ3zfP8M2XXj4/ybTy5vlmCdph+CIwl++hXEQ/rYiLuJhOIiaifBLRUShmJefJ57XOOzjftfM4y8H59jT6vXHmMXctXX8HAwgATmsgkO/R2nMOlwjNZTAzx5Cb744VcBgpypqteg==
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: a99a8026-3b39-486a-8c8e-cb18d0109718.inputs
      store.loam.dev/size: "520"
      store.loam.dev/written: "2027-01-08T10:18:28.300386827Z"
    creationTimestamp: "2027-01-08T10:18:28Z"
    labels:
      store.loam.dev/group: workspace-722a54aa-139f-4e66-84ac-baf65da9b7a8
      store.loam.dev/part: head
    name: blob-e821564326ff3c688bfa5d30d6924125
    namespace: loam-data
    resourceVersion: "945"
    uid: 3913541d-d411-4197-94f6-f79b5d5d188c
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGu57iur1b4C4HBCwlre4eBFUCru1XIJAJSgIKOrKl/5Ci1L/0EAJkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJLMlRCUUpVQk4yQjVKSEk1WTdPV0dOT0NJUSJ9ClO6DMU=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: id
      store.loam.dev/size: "101"
      store.loam.dev/written: "2027-01-08T10:15:41.910581823Z"
    creationTimestamp: "2027-01-08T10:15:41Z"
    labels:
      store.loam.dev/group: store
      store.loam.dev/part: head
    name: blob-f02fa9e89c5690b74905ee0a59affa07
    namespace: loam-data
    resourceVersion: "425"
    uid: a8743715-6d69-4030-ade6-90db2eb0b839
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQF/qfqabFlT+ckv6Zo0lusvRzkd6vLFmUxLv4+oNSj1cCi1L/0EADkBAHsidmVyc2lvbiI6MSwidmFsdWUiOiJlMmUtaWsydnd4LWRldiJ9ChQmoEY=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: environment
      store.loam.dev/size: "89"
      store.loam.dev/written: "2027-01-08T10:18:24.994930996Z"
    creationTimestamp: "2027-01-08T10:18:25Z"
    labels:
      store.loam.dev/group: state-559cafc967285ce992d81ada89f64faf
      store.loam.dev/part: head
    name: blob-f7049767a7d790defc91cf761f70c6ea
    namespace: loam-data
    resourceVersion: "816"
    uid: b32aff49-41ec-417f-a95d-f754d5148029
  type: loam.dev/blob
- apiVersion: v1
  data:
    chunks: ""
    data: TE9BTQGSeg+L3UNSjTpQUqJBXG0uORbhIeyTHVYVQtvNawAsICi1L/0EAMUDAFKHGh5AjxPvoJrWXeJWlez9LA3E9+qIPjaMuJHd6RgQXhGAy+X553nSiMWVvrM/Xu9qs1QiA+kAM9xaLu+yo+LnH+yJTpA6e2NwjOfQcBrFoLAgICDnSIkIelwkPb/9K88USuOZIP9gWxKOvwIDAEzl4ZnhHZsyAz8z1sI=
  kind: Secret
  metadata:
    annotations:
      store.loam.dev/name: claim
      store.loam.dev/size: "170"
      store.loam.dev/written: "2027-01-08T10:18:18.529299323Z"
    creationTimestamp: "2027-01-08T10:18:18Z"
    labels:
      store.loam.dev/group: state-ce1e15305b75ca47fbbac9a22a53bae3
      store.loam.dev/part: head
    name: blob-feb5aa42ee83f040c916462981f2cd9d
    namespace: loam-data
    resourceVersion: "615"
    uid: 75f45984-8205-4a87-ac95-ec6f9600f560
  type: loam.dev/blob
kind: List
metadata:
  resourceVersion: ""
